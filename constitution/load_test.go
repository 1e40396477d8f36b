package constitution

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

const trio = "window specifier pi master\nwindow coder pi coder\nwindow QA pi qa batch\n"

type files = map[string]string

func testEnv(name string) (string, bool) {
	value, ok := map[string]string{"HOME": "/home/me", "EMPTY": "", "FLAGS": "-a  -b", "KEY": "s3cret"}[name]
	return value, ok
}

func write(t *testing.T, content files) string {
	t.Helper()
	root := t.TempDir()
	for name, data := range content {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(data), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func load(t *testing.T, content files) (root string, c *Config) {
	t.Helper()
	root = write(t, content)
	c, err := Load(root, testEnv)
	if err != nil {
		t.Fatal(err)
	}
	return root, c
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func TestFileProblems(t *testing.T) {
	for want, content := range map[string]files{
		"run `swarm init`":         {"swarmforge": "a program of that name"},
		"keep one":                 {ConfName: trio, "swarmforge/" + ConfName: trio},
		"is not beside the conf":   {"swarmforge/" + ConfName: trio, SettingsName: ""},
		"conf: larger than":        {ConfName: strings.Repeat("#", MaxConfSize+1)},
		"conf:1: the line is over": {ConfName: strings.Repeat("$(", MaxLineSize)},
		"toml: larger than":        {ConfName: trio, SettingsName: strings.Repeat("#", MaxSettingsSize+1)},
		"swarmforge/swarmforge.to": {"swarmforge/" + ConfName: trio, "swarmforge/" + SettingsName: "x = 1"},
	} {
		if _, err := Load(write(t, content), testEnv); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := Find(filepath.Join(t.TempDir(), "typo")); err == nil || !strings.Contains(err.Error(), "no such folder") {
		t.Errorf("a mistyped folder gave %v", err)
	}
}

func TestSettingsProblems(t *testing.T) {
	for settings, want := range map[string]string{
		"quality = 'maximun'":                                       `:1: unknown quality "maximun"; did you mean "maximum"?`,
		"\n[gate]":                                                  `:2: unknown key "gate"; did you mean "gates"?`,
		"[gates]\ntests = 'x'":                                      `:2: unknown key "gates.tests"; did you mean "test"?`,
		"[role.codr]":                                               `:1: swarmforge.conf has no role "codr"; did you mean "coder"?`,
		"[role.QA]\n[role.qa]":                                      ":1: role QA has two tables",
		"[role.coder]\naprove = true":                               `:2: unknown key "role.coder.aprove"; did you mean "approve"?`,
		"[role.coder]\nnext = 'QA'":                                 ":2: role.coder.next: found",
		"[role.coder]\nnext = ['Q']":                                `:2: next names "Q", which is no role in swarmforge.conf; did you mean "QA"?`,
		"[role.QA]\nnext = ['coder']":                               ":2: the route never ends (coder → QA → coder)",
		"[role.coder]\nnext = ['coder']":                            ":2: the route never ends (coder → coder)",
		"role.QA.route = false\nrole.coder.next = ['QA']":           ":2: next names QA, which is off the route",
		"[role.coder]\nroute = false\nnext = ['QA']":                ":3: coder is off the route",
		"[role.specifier]\nroute = false":                           ":2: tasks start and end at the first role",
		"[role.specifier]\ncount = 2":                               ":2: a pool cannot share the main checkout",
		"[role.coder]\ncount = 0":                                   ":2: count is 0",
		"[role.coder]\ncount = 99999999999":                         ":2: count = 99999999999 makes more than 512 roles",
		"[role.coder]\nallow = ['go test', ' ']":                    ":2: allow has an empty entry",
		"[limits]\nbatch = 0":                                       ":2: the limit batch is 0; make it more than zero",
		"[limits]\nretry_after = 10":                                `:2: limits.retry_after: "10" is not a length of time`,
		"[limits]\nretries = 0\n[role.coder.limits]\nretries = -1":  ":4: the limit retries is -1",
		"[role.coder.limits]\nreminders = 0\nremind_after = '-10s'": ":3: the limit remind_after is -10s",
	} {
		_, err := project{confFile: ConfName, conf: trio, settings: settings}.resolve(testEnv)
		if err == nil || !strings.HasPrefix(err.Error(), SettingsName+want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q:\n got %v\nwant only %s", settings, err, want)
		}
	}
}

func TestEveryProblemIsReportedInOrder(t *testing.T) {
	_, err := project{
		confFile: ConfName,
		conf:     "card c nobody\nwindow a pi a $UNSET\nwindw b\nwindow c pi c\nwindow c-2 pi d",
		settings: "quality = 1\n[role.a]\nlazy = 1\n[role.c]\ncount = 2",
	}.resolve(testEnv)
	var places []string
	for line := range strings.Lines(fmt.Sprint(err)) {
		places = append(places, strings.TrimPrefix(strings.Fields(line)[0], "swarmforge."))
	}
	equal(t, fmt.Sprint(err), places, []string{"conf:1:", "conf:2:", "conf:3:", "conf:5:", "toml:1:", "toml:3:"})
}

func TestRoutesAndPools(t *testing.T) {
	_, c := load(t, files{
		ConfName:     trio + "window expert pi none\nwindow architect pi arch\ncard quick CODER qa",
		SettingsName: "role.coder.count = 2\nrole.expert.route = false\nrole.specifier.next = ['qa', 'coder']",
	})
	var got []string
	for _, r := range c.Roles {
		got = append(got, fmt.Sprint(r.Name, " ", r.Base, " ", r.Worktree, " ", r.Next))
	}
	equal(t, "roles", got, []string{
		"specifier specifier master [QA coder]", "coder-1 coder coder-1 [QA]", "coder-2 coder coder-2 [QA]",
		"QA QA qa [architect]", "expert expert none []", "architect architect arch []",
	})
	equal(t, "cards", c.Cards, map[string][]string{"quick": {"coder", "QA"}})
	equal(t, "members", []int{len(c.Members("coder")), len(c.Members("coder-2")), len(c.Members("x"))}, []int{2, 1, 0})
	if r, _ := c.Role("qa"); r.Name != "QA" {
		t.Errorf("qa is %q", r.Name)
	}
	if _, ok := c.Role("coder"); ok {
		t.Error("a pool passed for a role")
	}
}

func TestLayers(t *testing.T) {
	_, c := load(t, files{ConfName: trio, SettingsName: `
gates = { test = "all", lint = "vet" }
limits.rounds = 9
[role.coder]
owns = []
gates.test = "some"
limits.stall_after = "1h"`})
	specifier, coder := c.Roles[0], c.Roles[1]
	equal(t, "gates", []string{c.Gates.Test, specifier.Gates.Test, coder.Gates.Test, coder.Gates.Lint}, []string{"all", "all", "some", "vet"})
	equal(t, "rounds", coder.Limits.Rounds, 9)
	equal(t, "stall", []Duration{coder.Limits.StallAfter, specifier.Limits.StallAfter}, []Duration{{time.Hour}, DefaultLimits().StallAfter})

	var stored Config
	data, err := json.Marshal(c)
	if err := errors.Join(err, json.Unmarshal(data, &stored)); err != nil {
		t.Fatal(err)
	}
	equal(t, "stored owns", [][]string{stored.Roles[0].Owns, stored.Roles[1].Owns}, [][]string{nil, {}})
	equal(t, "stored limits", stored.Roles[1].Limits, coder.Limits)
}

func TestFresh(t *testing.T) {
	for name, test := range map[string]struct {
		extra files
		want  []bool
	}{
		"built in":         {files{}, []bool{true, true, false}},
		"own first prompt": {files{"swarmforge/roles/coder.prompt": "x"}, []bool{false, true, false}},
		"first set off":    {files{SettingsName: "role.coder.fresh = false"}, []bool{false, true, false}},
		"own prompt":       {files{"swarmforge/roles/Cleaner.prompt": "x"}, []bool{true, false, false}},
		"own constitution": {files{"swarmforge/constitution.prompt": "x"}, []bool{false, false, false}},
		"as set":           {files{SettingsName: "role.coder.fresh = true\nrole.cleaner.fresh = false"}, []bool{true, false, false}},
	} {
		test.extra[ConfName] = "window coder pi master\nwindow cleaner pi a\nwindow other pi b"
		_, c := load(t, test.extra)
		equal(t, name, []bool{c.Roles[0].Renew, c.Roles[1].Fresh, c.Roles[2].Fresh}, test.want)
		equal(t, name+": a task renews the first role", c.Roles[0].Fresh, false)
	}
}

func TestFilesSavedOnWindows(t *testing.T) {
	clean := files{ConfName: trio, SettingsName: "[gates]\ntest = 'go test'\n"}
	_, want := load(t, clean)
	saved := files{}
	for name, content := range clean {
		saved[name], _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(content, "\n", " \r\n"))
	}
	_, got := load(t, saved)
	equal(t, "config", got, want)
}

func TestFilesThatNotepadRenamedAreNoticed(t *testing.T) {
	for _, name := range []string{
		"swarmforge.toml", "swarmforge/swarmforge.toml", "swarmforge/constitution.prompt",
		"swarmforge/roles/coder.prompt", "swarmforge/constitution/articles/project.prompt", "swarmforge/adapters/pi.toml",
	} {
		_, c := load(t, files{ConfName: "window coder pi master", name + ".txt": "", "notes.toml.txt": "", "swarmforge/notes.txt": ""})
		equal(t, "notices", c.Notices, []string{name + ".txt is not read; take .txt off its name"})
	}
}

func TestDescribe(t *testing.T) {
	_, c := load(t, files{ConfName: trio + "window x pi x --key $KEY", SettingsName: "[role.coder]\ncount = 2\nlimits.rounds = 7"})
	var b strings.Builder
	if err := c.Describe(&b); err != nil {
		t.Fatal(err)
	}
	contains(t, b.String(), "coder-2", "pi --key $KEY", `quality = "standard"`, `retry_after = "10s"`,
		"[role.coder]\ncount = 2\nfresh = true\n", "[role.coder.limits]\n", "rounds = 7")
	lacks(t, b.String(), "s3cret", "[role.x]")
}

func TestFilesThatWouldBeMisreadAreRefused(t *testing.T) {
	for want, content := range map[string]files{
		"swarmforge.toml:2: a character here was lost": {ConfName: trio, SettingsName: "[gates]\ntest = 'caf\xe9'"},
		"swarmforge.conf:1: a character here was lost": {ConfName: "w\x00i\x00"},
		"swarmforge.conf:2: a character here was lost": {ConfName: "# \xe9\nwindow a pi master '#\xe9'"},
		"swarmforge.conf:1: “big has a curly quote":    {ConfName: "window a pi master '“fine”' “big model”"},
	} {
		if _, err := Load(write(t, content), testEnv); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestACommentMayBeInAnyEncoding(t *testing.T) {
	root := write(t, files{ConfName: "# caf\xe9\nwindow a pi master -x # \x93\xe9\n", SettingsName: "# \x97\ngates.test = 'make' # caf\xe9\n"})
	c, err := Load(root, testEnv)
	if err != nil {
		t.Fatal(err)
	}
	if c.Roles[0].RawArgs != "-x" || c.Gates.Test != "make" {
		t.Errorf("got the arguments %q and the test %q", c.Roles[0].RawArgs, c.Gates.Test)
	}
}
