package draft

import (
	"strings"
	"testing"

	"swarmforge/internal/tomlfile"
	"swarmforge/tools/plan"
)

func TestWrite(t *testing.T) {
	for _, c := range []struct{ goal, avoid, want string }{
		{"Users can log in", "", "feature"},
		{"Rename Client in all packages", "", "file"},
		{"Fix the crash on \"empty\"\ninput\x7f\ufffd", "", "risk"},
		{"Investigate why builds are slow", "", "research"},
		{"Allow fixtures", "", "feature"},
		{"ログイン", "feature", "file"},
	} {
		src, err := Write(Request{Goal: c.goal, Advice: Advice{Avoid: []string{c.avoid}, Lines: []string{"two\nlines"}}})
		if err != nil {
			t.Fatal(err)
		}
		var p plan.Plan
		if err := tomlfile.Decode("draft", src, &p); err != nil {
			t.Fatalf("%v in:\n%s", err, src)
		}
		if p.Strategy != c.want || p.Goal != c.goal || !plan.IsName(p.Name, plan.MaxName) || !strings.Contains(src, "# - two lines\n") {
			t.Errorf("%q, want %s:\n%s", c.goal, c.want, src)
		}
	}
}
