package gates

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"swarmforge/constitution"
	"swarmforge/handoff/gates/scan"
	"swarmforge/handoff/gates/scan/analyze"
	"swarmforge/internal/git"
	"swarmforge/internal/run"
	"swarmforge/internal/tomlfile"
)

// scanner is a link to the test binary, which under that name is swarm-scan.
var scanner string

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == scan.Program {
		if err := analyze.Serve(os.Stdin, os.Stdout); err != nil {
			panic(err)
		}
		return
	}
	dir := must(os.MkdirTemp("", "gates-test-"))
	defer os.RemoveAll(dir)
	scanner = filepath.Join(dir, scan.Program)
	must(0, os.Symlink(must(run.Self()), scanner))
	for key, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "GORACE": "atexit_sleep_ms=0",
		"GIT_AUTHOR_NAME": "t", "GIT_AUTHOR_EMAIL": "t@example.com", "GIT_COMMITTER_NAME": "t", "GIT_COMMITTER_EMAIL": "t@example.com",
	} {
		must(0, os.Setenv(key, value))
	}
	m.Run()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// token is put together here so that this file holds no secret.
const token = "ghp_" + "Zx81kQw7Lm3Vb9Tn5Rc2Yd6Hs4Jf0Ga8UeP1"

type files = map[string]string

// deleted, as a file's content, removes the file.
const deleted = "\x00deleted"

// project is a real repository and the request to judge it.
type project struct {
	testing.TB
	Request
}

func newProject(t testing.TB, settings string, base files) *project {
	t.Helper()
	p := &project{t, Request{Dir: t.TempDir(), Commit: "HEAD", Settings: constitution.DefaultGates(), Scanner: scanner}}
	p.StateDir = filepath.Join(p.Dir, ".state")
	if err := tomlfile.Decode("gates", settings, &p.Settings); err != nil {
		t.Fatal(err)
	}
	p.git("init", "--quiet", "--initial-branch=main", "--template=")
	p.others(base)
	return p
}

// quick turns off the gates that need swarm-scan.
const quick = "mode.secrets = 'off'\nmode.syntax = 'off'\n"

func (p *project) git(args ...string) string {
	p.Helper()
	out, err := git.Repo{Dir: p.Dir}.Output(args...)
	if err != nil {
		p.Fatal(err)
	}
	return out
}

func (p *project) write(changes files) {
	for name, content := range changes {
		name = filepath.Join(p.Dir, name)
		if content == deleted {
			must(0, os.Remove(name))
			continue
		}
		must(0, os.MkdirAll(filepath.Dir(name), 0o700))
		must(0, os.WriteFile(name, []byte(content), 0o600))
	}
}

func (p *project) read(name string) string {
	return string(must(os.ReadFile(filepath.Join(p.Dir, name))))
}

// others commits changes that are not the role's.
func (p *project) others(changes files) {
	p.Helper()
	p.write(changes)
	p.git("add", "--all")
	p.git("commit", "--quiet", "--allow-empty", "-m", "Work")
}

// commit commits changes as the role's own.
func (p *project) commit(changes files) {
	p.Helper()
	p.others(changes)
	p.claim()
}

func (p *project) claim() { p.Own = append(p.Own, p.git("rev-parse", "HEAD")) }

func (p *project) check() *Report {
	p.Helper()
	report, err := Check(p.Request)
	if err != nil {
		p.Fatal(err)
	}
	return report
}

// expect checks the project. Each want is a gate, its status and the places of
// its findings, of which an advisory one ends in "?".
func (p *project) expect(wants ...string) *Report {
	p.Helper()
	report := p.check()
	for _, want := range wants {
		name, _, _ := strings.Cut(want, " ")
		g := gate(report, name)
		got := fmt.Sprint(name, " ", g.Status)
		for _, f := range g.Findings {
			if f.File != "" {
				got += " " + f.place() + strings.Repeat("?", rank(f))
			}
		}
		if got != want {
			p.Errorf("got  %s\nwant %s\n%s", got, want, report)
		}
	}
	return report
}

func gate(r *Report, name string) Result {
	for _, g := range r.Gates {
		if g.Name == name {
			return g
		}
	}
	return Result{}
}

func contains(t testing.TB, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}
