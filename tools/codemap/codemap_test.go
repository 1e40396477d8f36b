package codemap

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"swarmforge/internal/git"
	"swarmforge/internal/run"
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

func (p project) load(cache, seed string) *Map {
	p.Helper()
	m, err := Load(Options{Dir: p.Dir, Cache: cache, Seed: seed})
	p.must(err)
	return m
}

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
	m := p.load(t.TempDir(), "")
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
	p, cache := sample(t), t.TempDir()
	p.load(cache, "")
	for _, change := range [][]string{
		{"web/lib.ts", "export const a = 1"},
		{"web/lib.ts", "", "web/lib/index.ts", "export const a = 1"},
		{"web/app.ts", "", "web/lib/app.ts", "import './lib'"},
		{"go.mod", "module other"},
	} {
		p.commit(change...)
		if got, want := p.load(cache, ""), p.load(t.TempDir(), ""); !reflect.DeepEqual(got.encode(), want.encode()) {
			t.Errorf("after %q the updated map differs from a fresh one", change)
		}
	}
}

func TestSeedSparesReadingAndCacheNeedNotBeWritable(t *testing.T) {
	p, seed := sample(t), t.TempDir()
	p.load(seed, "")
	p.commit("b.py", "def added(): pass")
	blob, err := p.Repo.Output("rev-parse", "HEAD:auth/hash.go")
	p.must(err)
	p.must(os.Remove(filepath.Join(p.Dir, ".git/objects", blob[:2], blob[2:])))
	m := p.load(filepath.Join(os.DevNull, "cache"), seed)
	p.view(m, "Hash", 0)
	p.view(m, "added", 0)
	if _, err := Load(Options{Dir: p.Dir, Cache: t.TempDir()}); err == nil {
		t.Error("mapped a missing blob without the seed")
	}
}

func TestNoCommits(t *testing.T) {
	p := newProject(t)
	if got := p.view(p.load(t.TempDir(), ""), "", 0).String(); got != "./: 0 files\n" {
		t.Errorf("got %q", got)
	}
}

func BenchmarkStandardLibrary(b *testing.B) {
	p := newProject(b)
	root, err := run.Cmd{Args: []string{"go", "env", "GOROOT"}}.Output()
	p.must(err)
	p.must(os.CopyFS(p.Dir, os.DirFS(filepath.Join(strings.TrimSpace(root), "src"))))
	p.commit()
	benchmark(b, p, "fmt/new%d.go")
}

func BenchmarkFiftyThousandFiles(b *testing.B) {
	p := newProject(b)
	var files []string
	for i := range 50_000 {
		files = append(files, fmt.Sprintf("p%d/f%d.ts", i%500, i/500),
			fmt.Sprintf("import './f0'\nimport '../p1/f%d'\nexport function f%d() {}", i%100, i%1000))
	}
	p.commit(files...)
	benchmark(b, p, "p1/new%d.ts")
}

func benchmark(b *testing.B, p project, newFile string) {
	var cache string
	b.Run("First", func(b *testing.B) {
		for b.Loop() {
			cache = p.TempDir()
			p.view(p.load(cache, ""), "", 0)
		}
	})
	b.Run("AfterCommit", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			b.StopTimer()
			p.commit(fmt.Sprintf(newFile, i), "// new")
			b.StartTimer()
			p.view(p.load(cache, ""), "", 0)
		}
	})
}
