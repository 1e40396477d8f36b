package codemap

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"swarmforge/internal/git"
	"swarmforge/internal/text"
)

type project struct {
	testing.TB
	git.Repo
}

func newProject(tb testing.TB) project {
	p := project{tb, git.Repo{Dir: tb.TempDir(), Env: []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}}}
	p.must(p.Run("init", "-q"))
	return p
}

func (p project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// commit takes paths and their contents in turn. Empty content deletes.
func (p project) commit(files ...string) {
	for i := 0; i < len(files); i += 2 {
		file := filepath.Join(p.Dir, files[i])
		p.must(os.MkdirAll(filepath.Dir(file), 0o700))
		if files[i+1] == "" {
			p.must(os.Remove(file))
		} else {
			p.must(os.WriteFile(file, []byte(files[i+1]), 0o600))
		}
	}
	p.must(p.Run("add", "-A"))
	p.must(p.Run("-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "gc.auto=0", "commit", "-qm", "change"))
}

func (p project) load() *Map {
	p.Helper()
	m, err := Load(p.Dir)
	p.must(err)
	return m
}

func (p project) forget() { p.must(os.RemoveAll(filepath.Join(p.Dir, ".git", cacheName))) }

func (p project) view(m *Map, query string, budget int) Report {
	p.Helper()
	r, err := m.View(query, budget)
	p.must(err)
	return r
}

func sample(t *testing.T) project {
	p := newProject(t)
	p.commit("go.mod", "module m", "main.go", "package main\nimport \"m/auth\"", "auth/hash.go", "package auth",
		"web/app.ts", "import './lib'", "odd\n\x1b.py", "\x00")
	p.commit("auth/hash.go", "package auth\nfunc Hash(s string) { if a || b {} }")
	return p
}

func TestViews(t *testing.T) {
	p := sample(t)
	m := p.load()
	for query, want := range map[string]string{
		"": "./: 5 files\nFolders (files): auth/ 1, web/ 1\nHot spots (commits×complexity): auth/hash.go 2×3\n" +
			"auth/ (used by 1): Hash\nmain.go\nweb/app.ts\ngo.mod\nodd \\x1b.py\n",
		"auth/hash.go": "auth/hash.go: complexity 3, 2 recent commits\n:2 func Hash(s string)\nImported by: main.go\n",
		"auth.hash":    "auth.hash: 1 found\nauth/hash.go:2 func Hash(s string)\nImported by: main.go\n",
	} {
		if got := p.view(m, query, 0).String(); got != want {
			t.Errorf("%q: got\n%swant\n%s", query, got, want)
		}
	}
	if r := p.view(m, "", 38); text.Tokens(r.String()) > 38 || r.Omitted == 0 {
		t.Errorf("within 38 tokens: %s", r)
	}
	if _, err := m.View("Nothing", 0); !errors.Is(err, ErrNotFound) {
		t.Errorf("unknown symbol: %v", err)
	}
}

func TestUpdateEqualsFreshMap(t *testing.T) {
	p := sample(t)
	p.load()
	for _, change := range [][]string{
		{"web/lib.ts", "export const a = 1"},
		{"web/lib.ts", "", "web/lib/index.ts", "export const a = 1"},
		{"web/app.ts", "", "web/lib/app.ts", "import './lib'"},
		{"go.mod", "module other"},
	} {
		p.commit(change...)
		updated, err := Load(filepath.Join(p.Dir, "auth"))
		p.must(err)
		if p.forget(); !reflect.DeepEqual(updated.encode(), p.load().encode()) {
			t.Errorf("after %q the updated map differs from a fresh one", change)
		}
	}
}

func TestWorktreeStartsFromTheMainCache(t *testing.T) {
	p := sample(t)
	p.load()
	w := p
	w.Dir = filepath.Join(t.TempDir(), "w")
	p.must(p.Run("worktree", "add", "-q", w.Dir))
	w.commit("b.py", "def added(): pass")
	blob, err := p.Repo.Output("rev-parse", "HEAD:auth/hash.go")
	p.must(err)
	p.must(os.Remove(filepath.Join(p.Dir, ".git/objects", blob[:2], blob[2:])))
	p.must(os.Mkdir(filepath.Join(p.Dir, ".git/worktrees/w", cacheName), 0o700)) // so that it cannot be written
	m := w.load()
	p.view(m, "Hash", 0)
	p.view(m, "added", 0)
	p.forget()
	if _, err := Load(w.Dir); err == nil {
		t.Error("mapped a missing blob without the cache")
	}
}

func TestCachedCommitIsGone(t *testing.T) {
	p := sample(t)
	gone := p.load().commit
	p.must(p.Run("reset", "-q", "--hard", "HEAD~"))
	p.must(os.Remove(filepath.Join(p.Dir, ".git/objects", gone[:2], gone[2:])))
	if _, err := p.load().View("Hash", 0); !errors.Is(err, ErrNotFound) {
		t.Errorf("a symbol of the lost commit: %v", err)
	}
}

func TestNoCommits(t *testing.T) {
	p := newProject(t)
	if got := p.view(p.load(), "", 0).String(); got != "./: 0 files\n" {
		t.Errorf("got %q", got)
	}
}
