package rules

import (
	"slices"
	"testing"

	"swarmforge/internal/source"
)

func TestExamples(t *testing.T) {
	seen := map[string]bool{}
	for _, r := range slices.Concat(Risky(), Stubs()) {
		if seen[r.ID] || r.Good == "" || len(r.Languages) == 0 {
			t.Errorf("%s is repeated or incomplete", r.ID)
		}
		seen[r.ID] = true
		for _, lang := range r.Languages {
			commented := "/* " + r.Bad + " */"
			switch lang {
			case source.Python, source.Ruby, source.Shell:
				commented = "# " + r.Bad
			case source.PHP:
				commented = "<?php " + commented
			default:
			}
			for src, want := range map[string]int{r.Bad: 1, r.Good: 0, commented: 0} {
				if got := len(Set{r}.Match(Read(lang, src), func(int) bool { return true })); got != want {
					t.Errorf("%s in %s: %d hits in %q, want %d", r.ID, lang, got, src, want)
				}
			}
		}
	}
}

func TestRiskyRulesCoverNineLanguages(t *testing.T) {
	languages := map[source.Lang]bool{}
	for _, r := range Risky() {
		languages[r.Languages[0]] = true
		if r.Severity == "" || r.Reason == "" || r.Fix == "" {
			t.Errorf("%s lacks a severity, reason or fix", r.ID)
		}
	}
	if len(Risky()) < 63 || len(languages) < 9 {
		t.Errorf("%d rules over %d languages", len(Risky()), len(languages))
	}
}

func TestStringsAreNotCode(t *testing.T) {
	code := Read(source.Python, "help = 'never call eval(text)'\nv = eval(text)\nw = eval(text)\n")
	hits := Risky().Match(code, func(line int) bool { return line != 3 })
	if len(hits) != 1 || hits[0].Line != 2 {
		t.Errorf("got %v, want one hit on line 2", hits)
	}
}
