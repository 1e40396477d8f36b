package supervise

import (
	"strings"
	"testing"
	"unicode/utf8"

	"swarmforge/adapters"
)

const testWake = "You have mail. Run: swarm next"

// screenOf returns a screen of 40 columns whose cursor is at the ‸ in text.
func screenOf(text string) adapters.Screen {
	before, after, _ := strings.Cut(text, "‸")
	column := utf8.RuneCountInString(before[strings.LastIndex(before, "\n")+1:])
	return adapters.Screen{Text: before + after + "\n", CursorX: column, CursorY: strings.Count(before, "\n"), Width: 40, Height: 24}
}

func TestLearnedPromptReads(t *testing.T) {
	for _, c := range []struct {
		learned, shown string
		want           adapters.State
		ours           bool
	}{
		{"> ‸", "Done.\n> ‸", adapters.Idle, false},
		{"In [9]: ‸", "In [10]: ‸", adapters.Idle, false},
		{"‸", "Done.\n‸", adapters.Idle, false},
		{"> ‸Ask me", "> ‸Ask me", adapters.Idle, false},
		{"> ‸", "Go on? [y/N] n\n> ‸", adapters.Idle, false},

		{"> ‸", "> " + testWake + "‸", adapters.Drafting, true},
		{"‸", testWake + "‸", adapters.Drafting, true},
		{"> ‸Ask me", "> " + testWake + "‸", adapters.Drafting, true},
		{"│ > ‸" + strings.Repeat(" ", 32) + "│", "│ > " + testWake + "‸  │", adapters.Drafting, true},
		{"a-long-prompt-indeed> ‸", "a-long-prompt-indeed> You have mail. Run\n: swarm next‸", adapters.Drafting, true},

		{"> ‸", "> half‸", adapters.Drafting, false},
		{"> ‸", "> ‸half", adapters.Drafting, false},
		{"> ‸", "> 42‸", adapters.Drafting, false},
		{"> ‸", "> >‸", adapters.Drafting, false},
		{"> ‸", "> half" + testWake + "‸", adapters.Drafting, false},
		{"> ‸", "> " + testWake + " x‸", adapters.Drafting, false},
		{"‸", "half‸", adapters.Unknown, false},
		{"> ‸", "> first line\n... ‸", adapters.Unknown, false},
		{"> ‸", "Working\n‸", adapters.Unknown, false},
		{"> ‸", "$ ‸", adapters.Unknown, false},

		{"> ‸", "Go on? [y/N] ‸", adapters.Dialog, false},
		{"> ‸", "Go on? (y/n)\n> ‸", adapters.Dialog, false},
		{"> ‸", "Go on? (y/n) y\nSure? (y/n)\n> ‸", adapters.Dialog, false},
		{"> ‸", "Go on? (y/n)\n> " + testWake + "‸", adapters.Dialog, false},
		{"‸", "Run it?\n❯ 1. Yes\n  2. No\n‸", adapters.Dialog, false},
		{"‸", "Password: ‸", adapters.Dialog, false},
	} {
		p := parsePrompt(promptOn(screenOf(c.learned)).String())
		r := p.read(screenOf(c.shown), true, testWake)
		if r.State != c.want || (r.Draft == testWake) != c.ours {
			t.Errorf("after %q, %q reads as %+v, want %s", c.learned, c.shown, r, c.want)
		}
		if r := p.read(screenOf(c.shown), false, testWake); !c.ours && r.State != adapters.Busy {
			t.Errorf("while it changes, %q reads as %s", c.shown, r.State)
		}
	}
}

func TestUnlearnedPromptIsNeverIdle(t *testing.T) {
	for _, shown := range []string{"‸", "> ‸", testWake + "‸"} {
		if r := parsePrompt("").read(screenOf(shown), true, testWake); r.State != adapters.Unknown {
			t.Errorf("%q reads as %s", shown, r.State)
		}
	}
}

func TestPromptYields(t *testing.T) {
	for _, c := range []struct {
		learned, shown string
		sure, want     bool
	}{
		{"Loading‸", "Loading\n> ‸", false, true},
		{"Loading‸", "Loading\n‸", false, true},
		{"‸", "you> ‸", false, true},
		{"‸", "todo:‸", true, false},
		{"‸", "half‸", false, false},
		{"> ‸", "> quote >‸", false, false},
		{"> ‸", "File name: ‸", false, false},
		{"You ‸", "You note:‸", false, false},
	} {
		p := promptOn(screenOf(c.learned))
		p.Sure = c.sure
		shown := promptOn(screenOf(c.shown))
		if p.yieldsTo(shown, true) != c.want || p.yieldsTo(shown, false) {
			t.Errorf("%q yielding to %q: want %t, and never while the screen changes", c.learned, c.shown, c.want)
		}
	}
}
