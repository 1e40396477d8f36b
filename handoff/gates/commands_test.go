package gates

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCommands(t *testing.T) {
	sarif := func(level string) string {
		return `{"runs": [{"tool": {"driver": {"rules": [{"id": "r", "defaultConfiguration": {"level": "` + level + `"}}]}},
			"results": [{"ruleId": "r", "message": {"text": "bad thing"},
			"locations": [{"physicalLocation": {"artifactLocation": {"uri": "a%20b.go"}, "region": {"startLine": 3}}}]}]}]}`
	}
	code := files{"a.go": "package a\n", "error.json": sarif("error"), "note.json": sarif("note")}
	for _, c := range []struct {
		name, settings string
		change         files
		want           []string
		says           string
	}{
		{"pass", "build = 'true'\nlint = 'true'\ntest = 'test -f a.go'", code, []string{"build passed", "lint passed", "test passed"}, ""},
		{"fail", "lint = 'exit 3'\ntest = 'echo fine; echo FAIL: x; false'", code, []string{"lint failed", "test failed"}, "| FAIL: x"},
		{"build first", "build = 'false'\ntest = 'true'", code, []string{"build failed", "test skipped"}, "build failed"},
		{"leftovers", "build = 'touch program'", code, []string{"build passed"}, "list them in .gitignore:\n  program"},
		{"by design", "test = 'false'\nmode.test = 'warn'", code, []string{"test warned"}, ""},
		{"documents", "test = 'false'", files{"README.md": "x\n"}, []string{"test skipped"}, "only documents"},
		{"no change", "test = 'false'", nil, []string{"test failed"}, ""},
		{"not found", "lint = 'no-such-tool'\ntest = 'no-such-tool'", code, []string{"lint skipped", "test failed"}, "not installed"},
		{"timeout", "test = 'sleep 60'\ntimeout = '50ms'", code, []string{"test failed"}, "stopped after 50ms"},
		{"sandbox", "test = 'echo open /x: Read-only file system; false'", code, []string{"test failed"}, "sandbox (read-only file system)"},
		{"any", "command.a.run = 'false'\ncommand.b.run = 'true'\ncommand.c = {run = 'false', when = ['*.py']}", code, []string{"a failed", "b passed", "c skipped"}, ""},
		{"needs", "command.a = {preset = 'sbom', needs = 'no-such-tool'}", code, []string{"a skipped"}, "no-such-tool is not installed"},
		{"sarif", `command.a = {run = 'cat error.json', sarif = '-'}
			command.b = {run = 'cp note.json b.sarif; false', sarif = 'b.sarif'}
			command.c = {run = 'echo {\"runs\":[]}', sarif = '-'}
			command.stale = {run = 'true', sarif = 'note.json'}`,
			code, []string{"a failed a b.go:3", "b warned a b.go:3?", "c passed", "stale failed"}, "bad thing"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, quick+c.settings, nil)
			p.commit(c.change)
			contains(t, p.expect(c.want...).String(), c.says)
		})
	}
}

func TestDoneWhen(t *testing.T) {
	t.Parallel()
	p := newProject(t, quick, nil)
	p.DoneWhen = "grep -q done README.md"
	p.commit(files{"README.md": "begun\n"})
	p.expect("done_when failed")
	p.commit(files{"README.md": "done\n"})
	p.expect("done_when passed")
}

func TestThePersonsEditsNeitherCountNorChange(t *testing.T) {
	t.Parallel()
	p := newProject(t, quick+`test = 'cd "$(git rev-parse --show-toplevel)" && grep -q good a && ! test -e draft && test -f node_modules/x -a -f .env && echo >a'`,
		files{".gitignore": "node_modules/\n.env\n", "node_modules/x": "", ".env": ""})
	p.commit(files{"a": "good\n"})
	p.write(files{"a": "bad\n", "draft": "x"})
	p.expect("test passed")
	if got := p.read("a"); got != "bad\n" {
		t.Errorf("the person's file holds %q", got)
	}
	p.git("commit", "--quiet", "--all", "-m", "Break")
	p.write(files{"a": "good\n", "draft": deleted})
	p.expect("test failed")
}

func TestCopyOfALinkedWorktreeWithASubmodule(t *testing.T) {
	t.Parallel()
	library := newProject(t, quick, files{"lib": "x\n"})
	p := newProject(t, quick+"test = 'test -f sub/lib -a ! -e draft'", nil)
	linked := filepath.Join(t.TempDir(), "a role")
	p.git("worktree", "add", "--quiet", "--detach", linked)
	p.Dir, p.StateDir = linked, filepath.Join(linked, ".state")
	p.git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", library.Dir, "sub")
	p.commit(nil)
	p.write(files{"draft": ""})
	p.expect("test passed")
}

func TestFixOffersAPatch(t *testing.T) {
	t.Parallel()
	p := newProject(t, quick+"fix = 'for f in *.txt; do echo tidy >$f; done'\nlint = 'grep -q tidy mine.txt'", files{"theirs.txt": "messy\n"})
	p.commit(files{"mine.txt": "messy\n"})
	r := p.expect("fix failed", "lint skipped")
	if status := p.git("status", "--porcelain"); status != "" {
		t.Errorf("fix changed the worktree: %s", status)
	}
	patch := filepath.Join(filepath.Dir(r.Log), fixPatch)
	contains(t, r.Refusal(1, 5), "would change mine.txt\n", patch)
	p.git("apply", patch)
	p.commit(nil)
	p.expect("fix passed", "lint passed")
	contains(t, p.read("theirs.txt"), "messy")
}

func TestOnlyAPassIsReused(t *testing.T) {
	t.Parallel()
	runs := filepath.Join(t.TempDir(), "runs")
	p := newProject(t, quick+"test = 'echo >>"+runs+"; test -f good'", nil)
	step := func(want string, reused bool, total int) {
		t.Helper()
		if r, n := p.expect(want), len(must(os.ReadFile(runs))); r.Reused != reused || n != total {
			t.Errorf("reused %v after %d runs, want %v after %d", r.Reused, n, reused, total)
		}
	}
	step("test failed", false, 1)
	step("test failed", false, 2)
	p.commit(files{"good": ""})
	step("test passed", false, 3)
	p.commit(nil)
	step("test passed", true, 3)
	p.Settings.Test += " "
	step("test passed", false, 4)

	if r := must(CheckCommands(p.Request)); len(r.Gates) != 1 || r.Reused || r.Gates[0].Status != Passed {
		t.Errorf("CheckCommands gave:\n%s", r)
	}
}

func TestCoverage(t *testing.T) {
	t.Parallel()
	p := newProject(t, quick+"test = 'cp profile coverage.out'", files{"a.go": "package a\nvar old = f()\n"})
	p.commit(files{
		"a.go":    "package a\nvar old = f()\nvar a = f()\nvar b = f()\n",
		"profile": "mode: set\nm/a.go:2.1,3.9 2 1\nm/a.go:4.1,4.9 1 0\n",
	})
	contains(t, p.expect("coverage warned a.go:4").String(), "50% of 2 changed lines")
	if status := p.git("status", "--porcelain"); status != "" {
		t.Errorf("the worktree is left with %s", status)
	}
	p.Settings.Coverage.Minimum = 50
	if r := p.expect("coverage passed"); !r.Reused {
		t.Error("the tests ran again")
	}
	p.Settings.Coverage.File = "profile"
	contains(t, p.expect("coverage skipped").String(), "profile was not written")
}

func TestCaptureKeepsBothEnds(t *testing.T) {
	c := capture{limit: 40}
	for line := range strings.Lines(repeat(1000, "line %d\n")) {
		must(c.Write([]byte(line)))
	}
	if got, want := c.String(), "line 0\nline 1\n[8858 bytes left out]\nline 998\nline 999\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
