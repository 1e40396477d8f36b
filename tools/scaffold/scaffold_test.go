package scaffold

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"swarmforge/constitution"
)

type files = map[string]string

func project(t *testing.T, content files) string {
	t.Helper()
	dir := t.TempDir()
	for name, data := range content {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(data), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func having(programs ...string) func(string) bool {
	return func(name string) bool { return slices.Contains(programs, name) }
}

func initAndLoad(t *testing.T, dir string, o Options) (c *constitution.Config, output string) {
	t.Helper()
	var out strings.Builder
	if err := Init(dir, o, &out); err != nil {
		t.Fatal(err)
	}
	c, err := constitution.Load(dir, os.LookupEnv)
	if err != nil {
		t.Fatal(err)
	}
	return c, out.String()
}

func TestProposals(t *testing.T) {
	const scripts = `{"scripts": {"build": "tsc", "test": "vitest"}}`
	for name, test := range map[string]struct {
		files files
		want  proposal
	}{
		"nothing": {},
		"go":      {files{"go.mod": ""}, proposal{"", "go build -o /dev/null ./...", "go vet ./...", "go test ./..."}},
		"npm":     {files{"package.json": "\ufeff" + scripts, "package-lock.json": ""}, proposal{"npm ci", "npm run build", "", "npm run test"}},
		"pnpm": {
			files{"package.json": scripts, "pnpm-lock.yaml": ""},
			proposal{"pnpm install --frozen-lockfile", "pnpm run build", "", "pnpm run test"},
		},
		"npm init": {files{"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`}, proposal{}},
		"python":   {files{"pyproject.toml": "[tool.ruff]\n[tool.pytest]", "uv.lock": ""}, proposal{"uv sync", "", "uv run ruff check .", "uv run pytest"}},
		"maven":    {files{"pom.xml": "", "mvnw": ""}, proposal{"", "./mvnw -q -B compile", "", "./mvnw -q -B test"}},
		"make leads": {
			files{"Makefile": "lint := x\r\ntest: all\r\n", "Cargo.toml": ""},
			proposal{"", "cargo build", "cargo clippy", "make test"},
		},
		"two stacks": {
			files{"build.gradle": "", "package.json": scripts},
			proposal{"", "npm run build && gradle -q assemble", "", "npm run test && gradle -q test"},
		},
	} {
		c, out := initAndLoad(t, project(t, test.files), Options{Agent: "pi", OnPath: having()})
		if got := (proposal{c.Worktree.Setup, c.Gates.Build, c.Gates.Lint, c.Gates.Test}); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
		if !strings.Contains(out, "install pi") || !strings.Contains(out, "unasked") || !strings.Contains(out, test.want.Test) {
			t.Errorf("%s: the person was told:\n%s", name, out)
		}
	}
}

func TestAgents(t *testing.T) {
	for _, test := range []struct {
		o    Options
		want []string
	}{
		{Options{OnPath: having("pi")}, []string{"pi", "pi", "pi", "pi"}},
		{Options{Pack: "adversaries", OnPath: having("claude", "codex", "pi")}, []string{"claude", "codex"}},
		{Options{Pack: "Two-Pack", Agent: "/my tools/$x", OnPath: having("claude", "/my tools/$x")}, []string{"/my tools/$x", "/my tools/$x"}},
	} {
		c, _ := initAndLoad(t, t.TempDir(), test.o)
		var got []string
		for _, r := range c.Roles {
			got = append(got, r.Agent)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%+v: got %q, want %q", test.o, got, test.want)
		}
	}
}

func TestNothingIsOverwritten(t *testing.T) {
	const conf, settings = "window solo sh master\n", "quality = 'minimal'\n"
	for _, existing := range []files{
		{"swarmforge.conf": conf, "swarmforge.toml": settings},
		{"swarmforge/swarmforge.conf": conf},
		{"swarmforge/swarmforge.toml": settings},
	} {
		dir := project(t, existing)
		initAndLoad(t, dir, Options{Agent: "pi", OnPath: having()})
		for name, want := range existing {
			if got, _ := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
				t.Errorf("%s became %q", name, got)
			}
		}
	}
}

func TestBadOptionsCreateNothing(t *testing.T) {
	for want, o := range map[string]Options{
		`did you mean "four-pack"?`: {Pack: "fourpack", Agent: "pi"},
		`did you mean "claude"?`:    {Agent: "claud"},
		"no agent CLI":              {},
		"give the name alone":       {Agent: "claude --model x"},
		"not a program's name":      {Agent: "a\nwindow"},
	} {
		dir := t.TempDir()
		o.OnPath = having()
		err := Init(dir, o, io.Discard)
		if left, _ := os.ReadDir(dir); err == nil || !strings.Contains(err.Error(), want) || len(left) > 0 {
			t.Errorf("got %v and %v, want %q", err, left, want)
		}
	}
}
