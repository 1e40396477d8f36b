package constitution

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

func resolveConf(src string) (*Config, error) {
	return project{confFile: "conf", conf: src}.resolve(testEnv)
}

func TestWindowLines(t *testing.T) {
	for line, want := range map[string]string{
		"window coder pi master":                                  `pi master false "" []`,
		" WINDOW\tcoder Claude MASTER Back-One BATCH # it's $NOT": `Claude master true "back-one" []`,
		"window coder pi w task forward-only --model a/b batch":   `pi w false "" ["--model" "a/b" "batch"]`,
		"window coder\u00a0pi w.1 back-all 'batch'":               `pi w.1 false "back-all" ["batch"]`,
		`window coder ~/bin/x w ~/a "$HOME b" '$HOME' a\ b a#b`:   `/home/me/bin/x w false "" ["/home/me/a" "/home/me b" "$HOME" "a b" "a#b"]`,
		`window coder pi w $FLAGS $EMPTY "$EMPTY" ${NOT:-d}`:      `pi w false "" ["-a" "-b" "" "d"]`,
		`window coder pi w * opus[1m] {a,b} \{1..9} x=y`:          `pi w false "" ["*" "opus[1m]" "{a,b}" "{1..9}" "x=y"]`,
	} {
		c, err := resolveConf(line)
		if err != nil {
			t.Errorf("%s: %v", line, err)
			continue
		}
		r := c.Roles[0]
		equal(t, line, fmt.Sprintf("%s %s %t %q %q", r.Agent, r.Worktree, r.Batch, r.Copies, r.Args), want)
	}
}

func TestConfProblems(t *testing.T) {
	for src, want := range map[string]string{
		"# nothing":                              "1: no roles",
		"windw a pi a":                           `1: a line cannot start with "windw"; did you mean "window"?`,
		"window a pi":                            "1: a window needs a role, an agent and a worktree",
		"window 1a pi a":                         `1: "1a" cannot name a role`,
		"window a_b pi a":                        `1: "a_b" cannot name a role`,
		"window Person pi a":                     `1: the role name "Person" is reserved`,
		"window a pi ../a":                       `1: "../a" cannot name a worktree`,
		"window a pi --model x":                  `1: "--model" cannot name a worktree`,
		"window a pi a.lock":                     `1: "a.lock" cannot name a worktree`,
		"window a pi ''":                         `1: "" cannot name a worktree`,
		"window a pi a task batch":               `1: "batch" cannot follow "task"`,
		"window a pi a $NOT":                     "1: variable NOT is not set",
		"window a pi a \"$(date)\"":              `1: "$(date)" would be computed`,
		"window a pi a `date`":                   "1: `date` would be computed",
		"window a pi a ${NOT:-$(date)}":          "1: ${NOT:-$(date)} would be computed",
		"window a pi a <(date)":                  "1: <(date) would be computed",
		"window a pi a 'open":                    "1: reached EOF without closing quote",
		"window a pi a; date":                    "1: `;` is not a valid word",
		"window qa pi a\nwindow QA pi b":         `2: the role name "QA" is taken by line 1`,
		"window a pi w\n\nwindow b pi W":         `3: the worktree "W" is taken by a on line 1`,
		"window a pi a\ncard c":                  "2: a card needs a name and its roles",
		"window coder pi a\ncard c codr":         `2: the card names "codr", which is no role; did you mean "coder"?`,
		"window a pi a\ncard c a a":              "2: the card names a twice",
		"window a pi a\ncard c a\ncard C a":      `3: the card name "C" is taken by line 2`,
		"window a pi a\n\x1b[2J":                 `2: a line cannot start with "\x1b[2J"`,
		"window a pi master\nwindow a pi master": `2: the role name "a" is taken by line 1`,
	} {
		_, err := resolveConf(src)
		if err == nil || !strings.HasPrefix(err.Error(), "conf:"+want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q:\n got %v\nwant only conf:%s", src, err, want)
		}
	}
}

func TestNotices(t *testing.T) {
	c, err := resolveConf("Lieutenant grok $NOT\nwindow-invisible hardener pi a bacth")
	if err != nil {
		t.Fatal(err)
	}
	contains(t, strings.Join(c.Notices, "\n"), "conf:1: Lieutenant", `did you mean "batch"?`,
		`write swarmforge/roles/hardener.prompt, or rename it "hardender"`)
	equal(t, "invisible", c.Roles[0].Invisible, true)
}

func TestAShortNameIsNoMisspelling(t *testing.T) {
	c, err := resolveConf("window ui pi ui")
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "notices", c.Notices, []string{"conf:1: ui has no prompt and gets a general one; write swarmforge/roles/ui.prompt"})
}

func TestNumberOfRoles(t *testing.T) {
	var b strings.Builder
	for i := range MaxRoles {
		fmt.Fprintf(&b, "window r%d pi w%[1]d\n", i)
	}
	if _, err := resolveConf(b.String()); err != nil {
		t.Error(err)
	}
	_, err := resolveConf(b.String() + "window last pi last\n")
	equal(t, "error", fmt.Sprint(err), "conf:513: more than 512 roles; remove some")
}

func FuzzConf(f *testing.F) {
	f.Add(trio+"card c coder QA\nLieutenant x", "[role.coder]\ncount = 2\nnext = ['QA']")
	f.Add(`window-invisible a ~/x b back-all batch "$HOME" ${NOT:-{a,b}} $'\n' \`, "role.a.limits.batch = 1")
	f.Add(trio, "quality = 'Maximum'\nprices.m = { input = 1, output = 2.5, long = { above = 9, input = 2, output = 3 } }\n"+
		"[gates]\ntest = 'x'\ncommand.a = { preset = 'sbom', timeout = '1m' }\ncoverage.minimum = 50.0\nbudget.test_ratio = 0.5\n"+
		"[limits]\ntask_cost = 1.5\n[role.QA]\nroute = false\nowns = []\nwrap = ['env']\ngates.mode.test = 'warn'")
	f.Add(trio, "gates.budget.duplication = nan\nrole.coder.gates.coverage.minimum = 1")
	f.Fuzz(func(t *testing.T, conf, settings string) {
		c, err := project{confFile: ConfName, conf: conf, settings: settings}.resolve(testEnv)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "swarmforge.") || strings.Contains(err.Error(), "\x1b") {
				t.Errorf("badly formed error %q", err)
			}
			return
		}
		for _, r := range c.Roles {
			if r.Agent == "" || roleNameProblem(r.Base) != "" || strings.ContainsAny(r.Worktree, "/\\ ") || len(c.Members(r.Name)) != 1 {
				t.Errorf("accepted %+v", r)
			}
			for _, next := range r.Next {
				if pool := c.Members(next); len(pool) == 0 || pool[0].OffRoute {
					t.Errorf("%s hands to %q", r.Name, next)
				}
			}
		}
		// What is accepted can be stored, read back and shown.
		stored, err := json.Marshal(c)
		if err := errors.Join(err, json.Unmarshal(stored, new(Config)), c.Describe(io.Discard)); err != nil {
			t.Error(err)
		}
	})
}
