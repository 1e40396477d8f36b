package claim

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"swarmforge/internal/pathrule"
)

// among compiles a rule for a repository of these files.
func among(files []string, rule string) Claim {
	sites := Sites{}
	watch([]string{rule}).note(sites, files)
	return New(sites.Of(rule), rule)
}

func TestOverlap(t *testing.T) {
	files := []string{"docs/README.md", "auth/hash.go", "web/auth/form.ts", "billing/tax.go", "go.mod", "Makefile", "etc/conf.d/a"}
	for i := range maxSites + 2 {
		files = append(files, fmt.Sprintf("ui/%02d/index.ts", i))
	}
	for want, pairs := range map[bool][]string{
		true: {
			"a.go a.go", "./a.go /A.go", "auth/ auth/hash.go", "auth/** auth/x/y", "auth/hash* auth/*_test.go", "new.go pkg/new.go",
			"*.go fresh/", "src/**/*.go src/new/", "README.md docs/", "auth/ web/", "** a", "/ a", "a/[bc].go a/b*", "v1.2 v1.2/x",
			"notes.md docs/", "notes.md /src/new", "tests/ billing/", "test_*.py /api/", "hash* login*", "*.conf /etc/conf.d", "index.ts /ui/33/",
		},
		false: {
			"a.go b.go", "auth/ billing/", "auth/hash* auth/login*", "*.go *.md", "*.md auth/hash.go", "README.md auth/",
			"/auth/ web/", "a/*.go b/*.go", "/hash* /login*", "!a a", "a/?.go a/bb*.go", "src/**/*.go /lib/",
			"go.mod /fresh/", "Makefile notes.md", "/notes.md docs/", "/tests/ /api/",
		},
	} {
		for _, pair := range pairs {
			a, b, _ := strings.Cut(pair, " ")
			_, ab := among(files, a).Overlap(among(files, b))
			_, ba := among(files, b).Overlap(among(files, a))
			if ab != want || ba != want {
				t.Errorf("%s: %v and %v, want %v", pair, ab, ba, want)
			}
		}
	}
}

func join(parts []string) string { return strings.Join(parts, "/") }

var (
	files = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "ab", "b.go", "a.go"}), 1, 4), join)
	rules = rapid.Custom(func(t *rapid.T) string {
		parts := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "ab", "b.go", "a*", "*.go", "*", "**", "?b", "[ab].go"}), 1, 3)
		edge := rapid.SampledFrom([]string{"", "", "/"})
		return edge.Draw(t, "start") + join(parts.Draw(t, "parts")) + edge.Draw(t, "end")
	})
)

func TestTheIndexMissesNoOverlap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		existing := rapid.SliceOfN(files, 0, 3).Draw(t, "files")
		var index Index
		var claims []Claim
		for _, text := range rapid.SliceOfN(rules, 40, 40).Draw(t, "rules") {
			c := among(existing, text)
			found := index.Add(c)
			for i, earlier := range claims {
				if _, ok := c.Overlap(earlier); ok && !slices.Contains(found, i) {
					t.Fatalf("%q overlaps %q", text, earlier[0].text)
				}
			}
			claims = append(claims, c)
		}
	})
}

// The matcher that enforces a brief's files is the judge of what a rule covers.
func TestRulesThatCoverOneFileOverlap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		file := files.Draw(t, "file")
		existing := []string{file}
		if !strings.Contains(path.Dir(file), ".go") && rapid.Bool().Draw(t, "it is yet to be made") {
			existing = nil
		}
		var covering []string
		for _, r := range rapid.SliceOfN(rules, 40, 40).Draw(t, "rules") {
			if pathrule.New(r).Match(file) {
				covering = append(covering, r)
			}
		}
		for _, a := range covering {
			for _, b := range covering {
				if _, ok := among(existing, a).Overlap(among(existing, b)); !ok {
					t.Fatalf("%q and %q both cover %q", a, b, file)
				}
			}
		}
	})
}
