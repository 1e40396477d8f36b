// Package rules holds the patterns for risky code and for stubs, as data, and
// matches them against code but not against its comments and strings.
package rules

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"swarmforge/constitution"
	"swarmforge/internal/source"
)

// Rule is a pattern for one line.
type Rule struct {
	ID        string
	Languages []source.Lang
	Severity  constitution.Severity
	// Hints are lower-case texts, of which every match holds one. They spare
	// most lines the Pattern.
	Hints []string
	// Pattern must start to match in code, and may run on into a string.
	// Unless, if it matches the line, calls the match off.
	Pattern, Unless string
	Reason, Fix     string
	// Bad is an example that matches, and Good is one that does not.
	Bad, Good string

	compiled func() (pattern, unless *regexp.Regexp)
}

// Set is a list of rules.
type Set []*Rule

var (
	//go:embed risky.toml
	riskyData string
	//go:embed stubs.toml
	stubData string

	risky = sync.OnceValue(func() Set { return load(riskyData) })
	stubs = sync.OnceValue(func() Set { return load(stubData) })
)

// Risky returns the rules about code that is often a security hole.
func Risky() Set { return risky() }

// Stubs returns the rules about code that stands in for work not yet done.
func Stubs() Set { return stubs() }

func load(data string) Set {
	var file struct{ Rule Set }
	if _, err := toml.Decode(data, &file); err != nil {
		panic(err) // the data is embedded, and a test loads it
	}
	for _, r := range file.Rule {
		r.compiled = sync.OnceValues(func() (pattern, unless *regexp.Regexp) {
			if r.Unless != "" {
				unless = regexp.MustCompile(r.Unless)
			}
			return regexp.MustCompile(r.Pattern), unless
		})
	}
	return file.Rule
}

// Code is a source file in lines, counted from 0.
type Code struct {
	Lang     source.Lang
	Comments []source.Comment
	// Masked lacks comments and the contents of strings; bare lacks only comments.
	Masked, bare []string
}

// Read prepares a source file for matching.
func Read(lang source.Lang, src string) *Code {
	m := source.Mask(lang, src)
	bare := []byte(src)
	for _, c := range m.Comments {
		copy(bare[c.Offset:], m.Code[c.Offset:c.Offset+len(c.Text)])
	}
	return &Code{lang, m.Comments, strings.Split(m.Code, "\n"), strings.Split(string(bare), "\n")}
}

// Hit is a rule that matches on a line, counted from 1.
type Hit struct {
	*Rule
	Line int
}

// Match returns the hits on the lines, counted from 1, that wanted picks.
func (s Set) Match(code *Code, wanted func(line int) bool) []Hit {
	s = slices.DeleteFunc(slices.Clone(s), func(r *Rule) bool { return !slices.Contains(r.Languages, code.Lang) })
	var hits []Hit
	for i, line := range code.bare {
		if !wanted(i + 1) {
			continue
		}
		lower := strings.ToLower(line)
		for _, r := range s {
			if slices.ContainsFunc(r.Hints, func(h string) bool { return strings.Contains(lower, h) }) && r.matches(line, code.Masked[i]) {
				hits = append(hits, Hit{r, i + 1})
			}
		}
	}
	return hits
}

func (r *Rule) matches(line, masked string) bool {
	pattern, unless := r.compiled()
	inCode := func(m []int) bool { return masked[m[0]] == line[m[0]] && strings.TrimSpace(masked[m[0]:m[1]]) != "" }
	return slices.ContainsFunc(pattern.FindAllStringIndex(line, -1), inCode) && (unless == nil || !unless.MatchString(line))
}
