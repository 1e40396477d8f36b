// Package pathrule matches repository paths against rules in gitignore syntax.
package pathrule

import (
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// Set is a list of rules, of which a later one overrides an earlier one.
type Set struct{ matcher gitignore.Matcher }

// New compiles rules. Blank lines and comments are passed over.
func New(rules ...string) Set {
	var patterns []gitignore.Pattern
	for _, r := range rules {
		if r = strings.TrimSpace(r); r != "" && !strings.HasPrefix(r, "#") {
			if rest, ok := strings.CutPrefix(r, "./"); ok {
				r = "/" + rest
			}
			patterns = append(patterns, gitignore.ParsePattern(r, nil))
		}
	}
	return Set{gitignore.NewMatcher(patterns)}
}

// Match reports whether the rules cover a slash-separated path from the top of
// the repository. A path that ends in a slash is a folder.
func (s Set) Match(path string) bool {
	path, isDir := strings.CutSuffix(path, "/")
	return s.matcher.Match(strings.Split(path, "/"), isDir)
}
