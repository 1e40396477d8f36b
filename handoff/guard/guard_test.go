package guard

import (
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

func rules(dir string, owns []string) Rules {
	return Rules{
		Root: "/p", Dir: dir, Worktrees: []string{"/p/.worktrees/coder", "/p/.worktrees/qa"}, Owns: owns,
		Tracked: func(path string) bool { return filepath.Base(path) == ".env.test" },
		Free:    func(path string) bool { return strings.Contains(path, "/build/") },
	}
}

func shell(command string) Call { return Call{Tool: "Bash", Input: map[string]any{"command": command}} }

// verdicts holds calls by a word of their denial, and under "" those allowed.
type verdicts map[string][]Call

func (v verdicts) check(t *testing.T, r Rules) {
	t.Helper()
	for want, calls := range v {
		for _, c := range calls {
			if got := r.Judge(c); !strings.Contains(got, want) || want == "" && got != "" {
				t.Errorf("%s %v: got %q, want %q", c.Tool, c.Input, got, want)
			}
		}
	}
}

func shells(commands ...string) []Call {
	calls := make([]Call, len(commands))
	for i, c := range commands {
		calls[i] = shell(c)
	}
	return calls
}

func TestCommands(t *testing.T) {
	verdicts{
		"force push": shells(
			"git push -f", "git push origin main --force", "git push -uf origin x", "git push --force-with-lease=main",
			"git push origin +main", "git -C .. -c a=b --no-pager push --mirror", `make && /usr/bin/git "push" '-f'`,
			"env A=1 timeout 5s git push -f", `bash -lc 'git push -f'`, "echo $(git push -f)", "if true; then eval git push -f; fi",
		),
		"worktree": shells(
			"git worktree remove ../qa", "git worktree remove --force qa", "git worktree move . /tmp/x", "rm -rf ../qa/", "rm -R ../*",
			"cd /p && rm -fr .worktrees", "rm --recursive /p", "git -C /p clean -ffdx", "(cd src); rm -r ../qa",
		),
		"secrets": shells(
			"cat .env", "head -n 3 /p/.env.local", "grep -A 2 KEY api/.env", "grep -e KEY .env", "sed -n 1p .env", "wc <.env", "cat .env*", "ls; cat .ENV.production | sort",
		),
		"": shells(
			"git push", "git push --follow-tags origin fix", "git commit -m 'git push -f'", "echo git push --force", "git add -f x", "git",
			"cat <<E\ngit push -f\nE", "git worktree list", "git worktree remove /tmp/mine", "git clean -ffdx", "git -C /p clean -fdx",
			"rm -rf build *", "rm -rf $OUT", "cd /p && rm -rf *", `cd "$X" && rm -rf ../qa`, "rm -rf ../qa-notes",
			"cat .env.example", "cat .env.local.sample", "cat .env.test", "cp .env.example .env", "echo .env >>.gitignore",
			"grep .env .gitignore", "grep -e foo -e .env .gitignore", "rg -t js .env.PORT", "rg --type js .env src", "grep -r KEY --exclude .env .", ". ./.env && make", "source .env/bin/activate", "cat .envrc",
			"swarm done --back 'cat .env fails'", "echo x >/p/file", "cat 'unclosed",
		),
	}.check(t, rules("/p/.worktrees/coder", nil))
}

func tool(name string, input ...string) Call {
	c := Call{Tool: name, Input: map[string]any{}}
	for i := 0; i < len(input); i += 2 {
		c.Input[input[i]] = input[i+1]
	}
	return c
}

func TestOwnership(t *testing.T) {
	verdicts{
		"only features/": append(shells("echo x >main.go", "cd features && tee ../a.go", "sed -i s/a/b/ main.go", "touch a.go"),
			tool("Write", "file_path", "/p/main.go"), tool("edit", "path", "features/../main.go"), tool("write", "filePath", "main.go"),
			tool("apply_patch", "patchText", "*** Begin Patch\n*** Update File: main.go\n")),
		"another role's": {tool("Edit", "file_path", "/p/.worktrees/qa/features/a")},
		"secrets":        {tool("Read", "file_path", "/p/.env"), tool("grep", "path", ".env.local")},
		"": append(shells("go test ./... >test.log 2>&1", "ls >/dev/null", "echo x >features/a", "sed -i -e s/a/b/ -e s/c/d/ features/a",
			"cat >h.txt <<E\ntype: git_handoff\nE", "rm stray.go", "git checkout main.go", "echo x >$OUT", "touch -d yesterday features/a"),
			tool("Write", "file_path", "/p/features/a.feature"), tool("Write", "file_path", "/tmp/x"), tool("Write", "file_path", "/p2/x"),
			tool("Write", "file_path", "/p/.swarmforge/notes"), tool("Write", "file_path", "draft.txt"), tool("Write", "file_path", "build/x"),
			tool("Write", "file_path", "h", "content", "type: note\nto: qa"), tool("Read", "file_path", "main.go"), tool("Glob", "path", ".env"),
			tool("Write", "path", "h", "file_text", "type: note\nto: qa"), tool("Write")),
	}.check(t, rules("/p", []string{"features/"}))

	verdicts{
		"any file":       {tool("Write", "file_path", "a.go")},
		"another role's": {tool("Write", "file_path", "/p/a.go")},
	}.check(t, rules("/p/.worktrees/qa", []string{}))
}

// FuzzScript checks that a command is judged the same inside `sh -c`, and is never
// denied as the text that echo prints.
func FuzzScript(f *testing.F) {
	for _, seed := range []string{"git -C", "git -c a", "sed -i", "env", "cd", "sh -c 'rm -r ['", "a=1", "git push -f", "cat .env >x", "git worktree remove $X", "cat <<E\n$(ls)\nE"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, command string) {
		r := rules("/p", []string{})
		quoted := "'" + strings.ReplaceAll(command, "'", `'"'"'`) + "'"
		if why := r.Judge(shell("echo " + quoted)); why != "" {
			t.Errorf("echo %s is denied: %s", quoted, why)
		}
		bare, wrapped := r.Judge(shell(command)), r.Judge(shell("sh -c "+quoted))
		// The parser drops a NUL and some carriage returns, and a leading dash is a flag of sh.
		if bare != wrapped && !strings.ContainsAny(command, "\x00\r") && utf8.ValidString(command) && !strings.HasPrefix(command, "-") {
			t.Errorf("%q gets %q, but in a shell %q", command, bare, wrapped)
		}
	})
}
