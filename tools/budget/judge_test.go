package budget

import (
	"testing"

	"swarmforge/constitution"
	"swarmforge/tools/tokens"
)

func TestJudge(t *testing.T) {
	brief := perTask(constitution.Limits{TaskTokens: 5}.With("tokens=100 cost=2.5"))
	for name, c := range map[string]struct {
		used  tokens.Totals
		extra float64
		want  string
	}{
		"below":              {tokens.Totals{Input: 79}, 0, ""},
		"near":               {tokens.Totals{Input: 40, CacheRead: 40}, 0, warn + "it"},
		"at the tokens":      {tokens.Totals{Input: 100}, 0, stop + "it"},
		"at the cost":        {tokens.Totals{Input: 1, Cost: tokens.Dollars(2.5)}, 0, stop + "it"},
		"with no price":      {tokens.Totals{Input: 1, Unpriced: 1}, 0, stop + "it"},
		"allowed again":      {tokens.Totals{Input: 100}, 1, ""},
		"at the limit again": {tokens.Totals{Input: 200}, 1, stop + "it"},
	} {
		a := account{key: "it", task: "it", allowed: brief, used: c.used, extra: c.extra}
		if got := a.judge(tokens.Report{}, "swarmforge.toml").Key; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
