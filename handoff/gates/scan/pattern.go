package scan

import (
	"regexp"
	"slices"
	"strings"
)

// Pattern is what a text must hold for one of the scanner's rules to find a
// secret in it: one of the keywords, if there are any, and a match of Regex.
type Pattern struct {
	Keywords []string `json:"keywords"`
	Regex    string   `json:"regex"`

	compiled *regexp.Regexp
}

// Patterns are those of all the rules.
type Patterns []*Pattern

// Clear reports whether the scanner would surely find nothing in a text.
// Without any patterns, that is not known.
func (all Patterns) Clear(text string) bool {
	lower := strings.ToLower(text)
	return len(all) > 0 && !slices.ContainsFunc(all, func(p *Pattern) bool {
		if len(p.Keywords) > 0 && !slices.ContainsFunc(p.Keywords, func(k string) bool { return strings.Contains(lower, k) }) {
			return false
		}
		if p.compiled == nil {
			p.compiled, _ = regexp.Compile(p.Regex) // the scanner reports a bad one
		}
		return p.compiled == nil || p.compiled.MatchString(text)
	})
}
