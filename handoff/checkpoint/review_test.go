package checkpoint

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"swarmforge/constitution"
)

func rankingOf(t testing.TB, guide string) ranking {
	t.Helper()
	root := t.TempDir()
	if guide != "" {
		if err := os.WriteFile(filepath.Join(root, constitution.ReviewGuide), []byte(guide), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	k, err := readRanking(root)
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func TestFindings(t *testing.T) {
	const words = "Two things.\n1. **important:** a.go:3 panics\n   on nil\n- [Nit]: a name\nPre-existing: none\nNote: not a rank"
	want := `["Two things." "Important: a.go:3 panics\n   on nil" "Nit: a name" "Pre-existing: none\nNote: not a rank"]`
	if got := fmt.Sprintf("%q", rankingOf(t, "").parse(words)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestVerdicts(t *testing.T) {
	const guide = "\ufeff# Reviews\r\n\r\n- **Blocking:** Critical, `Nit`.\r\nSome prose, with commas.\r\n- Non-blocking: Important\r\n"
	for _, c := range []struct{ guide, verdict, words, security, fault string }{
		{"", Returned, "Important: it panics\nNit: a name", "", ""},
		{"", Returned, "It panics", "auth.go", ""},
		{"", Returned, "Security: a hole\nNit: a name", "", ""},
		{"", Returned, "Nit: a name\nPre-existing: slow", "", "only Important"},
		{"", Returned, "Important: none\nNit: a name", "", "only Important"},
		{"", Returned, `Nit: a name\nImportant: it panics`, "", ""},
		{"", Accepted, "Nit: a name; Important: it panics", "", "cannot go on"},
		{"", Accepted, "Nit: a name at a.go:3. Important: it panics", "", "cannot go on"},
		{"", Accepted, "Important: none of the inputs is checked", "", "cannot go on"},
		{"", Accepted, "Important: none found. Nit: a name. Security: no hole", "auth.go", ""},
		{"", Accepted, "", "", ""},
		{"", Accepted, "Important: None.\nNit: a name", "", ""},
		{"", Accepted, "Important: it panics", "", "cannot go on"},
		{"", Accepted, "Looks right", "auth.go", "security pass is wanted for auth.go"},
		{"", Accepted, "Security: none", "auth.go", ""},
		{guide, Returned, "Nit: a name", "", ""},
		{guide, Returned, "Important: it panics", "", "only Critical or Nit"},
		{guide, Accepted, "Important: it panics", "", ""},
		{guide, Accepted, "critical: it panics", "", "cannot go on"},
		{"Use your judgement.", Returned, "Nit: a name", "", ""},
		{"Use your judgement.", Accepted, "Important: it panics", "auth.go", "security pass"},
	} {
		k := rankingOf(t, c.guide)
		faults := k.faults(&Review{c.verdict, k.parse(c.words)}, c.security)
		if (len(faults) == 0) != (c.fault == "") || !strings.Contains(fmt.Sprint(faults), c.fault) {
			t.Errorf("%s with %q under %q: got %v, want %q", c.verdict, c.words, c.guide, faults, c.fault)
		}
	}
}

// FuzzFindings checks that no words before or after it hide a blocking finding,
// and that only the first finding can lack a rank.
func FuzzFindings(f *testing.F) {
	f.Add("Important: a\n\nb\n**Nit**:")
	k := rankingOf(f, "")
	f.Fuzz(func(t *testing.T, words string) {
		findings := k.parse(words + "\nImportant: the marked one\n" + words)
		if !slices.ContainsFunc(findings, func(f Finding) bool { return strings.HasPrefix(f.String(), "Important: the marked one") }) {
			t.Errorf("it is lost among %q", findings)
		}
		if slices.ContainsFunc(findings[1:], func(f Finding) bool { return f.Rank == "" }) {
			t.Errorf("one of %q has no rank", findings)
		}
	})
}
