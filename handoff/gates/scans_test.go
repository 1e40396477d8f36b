package gates

import (
	"fmt"
	"strings"
	"testing"

	"swarmforge/internal/git"
)

const (
	stub     = "package a\n\nfunc A() {\n\tpanic(\"not implemented\")\n}\n"
	conflict = "a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> other\n"
)

// repeat formats a text n times, with the count as its argument.
func repeat(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func TestScans(t *testing.T) {
	branches := func(n int) string {
		return "package a\nfunc f(x int) {\n" + repeat(n, "\tif x == %d { g() }\n") + "}\n"
	}
	block := repeat(8, "\tcall%d(x)\n")
	risky := files{"a.py": "import hashlib\nhashlib.md5(x)\neval(x)\n# eval(x)\n", "test_a.py": "eval(x)\n"}
	for _, c := range []struct {
		name, settings string
		base, change   files
		want           string
	}{
		{"conflict", "", nil, files{"a.txt": conflict, "b.txt": "x\n>>>>>>> other\n"}, "conflicts failed a.txt:2 b.txt:2"},
		{"conflict on purpose", "", files{"old.txt": conflict}, files{
			"old.txt": conflict + "d\n", "a.md": "Title\n=======\n```\n" + conflict + "```\n",
			"testdata/a": conflict, "a.go": "package a\nconst c = `" + conflict + "`\n",
		}, "conflicts passed"},
		{"warn", "mode.conflicts = 'warn'", nil, files{"a": conflict}, "conflicts warned a:2"},
		{"off", "mode.conflicts = 'off'", nil, files{"a": conflict}, "conflicts off"},
		{"ignored", "ignore = ['gen/']", nil, files{"gen/a.go": stub}, "placeholders passed"},

		{"stubs", "", nil, files{
			"a.go": stub, "b.py": "def f():\n    raise NotImplementedError\n", "c.rs": "fn f() { todo!() }\n",
			"d.ts": "function f() {\n  throw new Error('TODO: write it')\n}\n",
		}, "placeholders failed a.go:4 b.py:2 c.rs:1 d.ts:2"},
		{"notes and deliberate stubs", "", nil, files{
			"a.go": "package a\n/* a\n TODO: b */\n", "a_test.go": stub,
			"b.py": "class A:\n    @abstractmethod\n    def f(self):\n        raise NotImplementedError\n",
			"c.go": "package a\nfunc f() {\n\tswitch x {\n\tdefault:\n\t\tpanic(\"not implemented\")\n\t}\n}\n",
			"d.js": "class A {\n  /** @abstract */\n  f() {\n    throw new Error('Not implemented.')\n  }\n}\n",
			"e.py": "class A:\n    def f(self):\n        raise NotImplementedError\nclass B(A): pass\n",
		}, "placeholders warned a.go:3? a_test.go:4? b.py:4? c.go:5? d.js:4? e.py:3?"},
		{"not code", "", nil, files{
			"a.go": "package a\nconst s = `// TODO: x\npanic(\"not implemented\")`\n", "a.md": "TODO: x\n", "testdata/a.go": stub,
		}, "placeholders passed"},
		{"old stub", "", files{"a.go": stub}, files{"a.go": "// A.\n" + stub + "\nfunc B() {\n\tpanic(\"not implemented\")\n}\n"}, "placeholders failed a.go:9"},
		{"moved stub", "", files{"a.go": stub + branches(9)}, files{"a.go": branches(9), "b.go": stub}, "placeholders passed"},
		{"renamed stub", "", files{"a.go": stub}, files{"a.go": deleted, "b.go": stub}, "placeholders passed"},

		{"risky", "", nil, risky, "risky warned a.py:2 a.py:3"},
		{"risky from high", "risky.block_from = 'high'", nil, risky, "risky failed a.py:3 a.py:2?"},
		{"risky allowed", "risky.allow_rules = ['py-eval', 'py-hash']", nil, risky, "risky passed"},

		{"complexity", "", files{"a.go": branches(1)}, files{"a.go": branches(7)}, "budget warned a.go"},
		{"plain new file", "budget.test_ratio = 0", nil, files{"a.py": repeat(20, "if x == %d:\n    a()\n    b()\n\n")}, "budget passed"},
		{"dense new file", "budget.test_ratio = 0", nil, files{"a.go": branches(20)}, "budget warned a.go"},
		{"complex before", "", files{"a.go": branches(40)}, files{"a.go": branches(45)}, "budget passed"},
		{"complexity moved", "", files{"a.go": branches(40)}, files{"a.go": branches(1), "b.go": branches(39)}, "budget passed"},
		{"exports", "", nil, files{"a.go": "package a\n" + repeat(11, "func F%d() {}\n")}, "budget warned"},
		{"few exports", "", files{"a.go": "package a\n" + repeat(20, "func F%d() {}\n")}, files{"a.go": "package a\n" + repeat(30, "func F%d() {}\n")}, "budget passed"},
		{"duplication", "", files{"a.go": "package a\nfunc a() {\n" + block + "}\n"}, files{"b.go": "package a\nfunc b() {\n" + block + "}\n"}, "budget warned b.go:3"},
		{"untested", "", nil, files{"a.py": repeat(30, "f(%d)\n")}, "budget warned"},
		{"tested", "", nil, files{"a.py": repeat(30, "f(%d)\n"), "test_a.py": repeat(9, "g(%d)\n")}, "budget passed"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, quick+c.settings, c.base)
			p.commit(c.change)
			p.expect(c.want)
		})
	}
}

func TestOwnership(t *testing.T) {
	t.Parallel()
	p := newProject(t, quick, files{"src/gone": "x\n", "src/moved": "y\n", "src/kept": "z\n"})
	p.commit(files{"docs/a": "a\n", "src/gone": deleted, "src/moved": deleted, "docs/moved": "y\n", "src/kept": "edited\n"})
	p.expect("ownership passed")
	p.Owns, p.Files = []string{"docs/"}, []string{"docs/"}
	p.expect("ownership failed src/gone src/kept src/moved", "files failed src/gone src/kept src/moved")

	p.commit(files{"src/kept": "z\n"})
	p.expect("ownership failed src/gone src/moved", "files passed")
	p.Owns = []string{}
	p.Waivers = []string{p.check().Waivers()["ownership"]}
	if r := p.expect("ownership overridden docs/a docs/moved src/gone src/moved"); r.Blocked() {
		t.Error("an overridden gate blocks")
	}
}

func TestTheRemedyForOwnershipWorks(t *testing.T) {
	t.Parallel()
	for shared, left := range map[bool]string{false: "old\n", true: "the person's\n"} {
		p := newProject(t, quick, files{"edited": "old\n", "gone": "x\n"})
		p.Owns, p.Shared = []string{"docs/"}, shared
		p.commit(files{"docs/a": "a\n", "edited": "the person's\n", "gone": deleted, "new file": "y\n"})
		for _, f := range gate(p.check(), "ownership").Findings {
			_, command, _ := strings.Cut(f.Fix, "git ")
			command, _, _ = strings.Cut(command, " FILE")
			p.git(append(strings.Fields(command), f.File)...)
		}
		p.git("commit", "-m", "Undo")
		p.claim()
		p.write(files{".git/info/exclude": ".state\n"})
		p.Uncommitted = true
		p.expect("ownership passed")
		p.Uncommitted = false
		p.expect("ownership passed")
		contains(t, p.read("edited"), left)
	}
}

func TestNoRemedyRemovesThePersonsFiles(t *testing.T) {
	t.Parallel()
	p := newProject(t, "", files{"edited": "old\n", ".gitignore": ".state\n"})
	p.Owns, p.Shared, p.Uncommitted = []string{"docs/"}, true, true
	p.write(files{"edited": "new\n", ".env": token})
	contains(t, p.expect("ownership passed", "secrets failed .env:1").Refusal(0, 0), "keep it out")
	p.commit(nil)
	contains(t, p.expect("ownership failed .env edited").Refusal(0, 0), "git rm --cached", "git restore --staged --source")
}

func TestOnlyOwnLinesThatStandCount(t *testing.T) {
	t.Parallel()
	filler := repeat(10, "// %d\n")
	p := newProject(t, quick, files{"a.go": filler, "both.txt": "base\n"})
	p.Owns = []string{"a.go", "both.txt"}
	p.git("checkout", "--quiet", "-b", "other")
	p.others(files{"a.go": "// TODO theirs\n" + filler, "theirs.go": stub, "both.txt": "theirs\n"})
	p.git("checkout", "--quiet", "main")
	p.commit(files{"a.go": filler + "// TODO mine\n// TODO dropped\n", "both.txt": "mine\n", "stray.go": stub})
	p.commit(files{"a.go": filler + "// TODO mine\n", "stray.go": deleted})

	if _, err := (git.Repo{Dir: p.Dir}).Output("merge", "other"); err == nil {
		t.Fatal("the merge has no conflict")
	}
	p.commit(nil)
	p.expect("conflicts failed both.txt:1", "placeholders warned a.go:12?", "ownership passed")

	p.commit(files{"both.txt": "mine\ntheirs\n"})
	p.others(files{"a.go": "// later\n" + p.read("a.go")})
	p.expect("conflicts passed", "placeholders warned a.go:13?")
}

func TestGitSettingsHideNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t, quick, files{".gitattributes": "*.go -diff\n*.txt diff=blank\n"})
	for key, value := range map[string]string{
		"diff.noprefix": "true", "diff.external": "true", "diff.blank.textconv": "true", "core.quotepath": "true",
		"color.ui": "always", "diff.renames": "copies", "log.showSignature": "true", "core.abbrev": "4",
	} {
		p.git("config", key, value)
	}
	p.commit(files{"a.go": stub, "é x.txt": conflict})
	p.expect("placeholders failed a.go:4", "conflicts failed é x.txt:2")
}

func TestOddFiles(t *testing.T) {
	t.Parallel()
	p := newProject(t, quick, nil)
	p.commit(files{
		"image.go": strings.Repeat("\x00\xff", 100), "empty.go": "", "huge.go": stub + strings.Repeat(" ", maxSource),
		"new\nline\x1b[2J.go": stub, "-rf.go": stub, ":(x).go": stub,
		"windows.go": "\xef\xbb\xbf" + strings.ReplaceAll(stub, "\n", "\r\n"),
		"wide.go":    "\xff\xfe" + strings.Join(strings.Split(stub, ""), "\x00") + "\x00",
	})
	r := p.expect(`placeholders failed -rf.go:4 :(x).go:4 "new\nline\x1b[2J.go":4 wide.go:4 windows.go:4`)
	contains(t, r.String(), "image.go: binary", "huge.go: larger than 4 MB")
	if strings.Contains(r.String()+r.Refusal(1, 5)+r.Warnings()+r.Changes(), "\x1b") {
		t.Error("a file's name can steer the terminal")
	}
}

func TestUncommittedWork(t *testing.T) {
	t.Parallel()
	p := newProject(t, quick+"test = 'test -f a.go'", nil)
	p.write(files{"a.go": stub})
	p.expect("placeholders passed", "test failed")
	p.Uncommitted = true
	r := p.expect("placeholders failed a.go:4", "test passed")
	if status := p.git("status", "--porcelain"); status != "?? a.go" || !r.Uncommitted || r.Commit != p.git("rev-parse", "HEAD") {
		t.Errorf("status %q, report %+v", status, r)
	}
}

func TestExportsAndSecurityPass(t *testing.T) {
	t.Parallel()
	p := newProject(t, quick, files{
		"go.mod": "module m\n", "Auth/a.go": "package auth\nfunc Login() {}\nfunc Same() {}\n",
		"main.go": "package main\nimport \"m/Auth\"\nvar _ = auth.Login\n", "other/o.go": "package other\nfunc Login() {}\n",
		"lib.ts": "export function gone() {}\n", "app.ts": "import {gone} from './lib'\n",
	})
	p.commit(files{"authors.go": "package main\n"})
	if reasons := p.check().Security; reasons != nil {
		t.Errorf("a security pass is wanted for %q", reasons)
	}

	p.commit(files{
		"Auth/a.go": "package auth\nfunc Login(name string) {}\nfunc New() {}\n", "Auth/b.go": "package auth\nfunc Same() {}\n",
		"lib.ts": deleted, "x.py": "eval(x)\n",
	})
	r := p.check()
	if got, want := fmt.Sprint(r.Exports), "[{Auth/a.go Login changed [main.go]} {lib.ts gone removed [app.ts]} {Auth/a.go New added []}]"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	want := "4 passed; warned: risky\n" +
		"5 files, +6 -3; API changed: Login, gone; used by app.ts and 1 more\n" +
		"sensitive paths: Auth/a.go, Auth/b.go; risky code: x.py:1"
	if got := r.Verdict() + "\n" + r.Changes() + "\n" + strings.Join(r.Security, "; "); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestUnknownCommit(t *testing.T) {
	t.Parallel()
	p := newProject(t, quick, nil)
	p.Own = []string{"0123456789"}
	_, err := Check(p.Request)
	contains(t, fmt.Sprint(err), "0123456789", "missing")
}
