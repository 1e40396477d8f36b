package gates

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"swarmforge/handoff/gates/rules"
	"swarmforge/internal/source"
)

type placeholderPatterns struct{ todo, branch, abstract, class, double *regexp.Regexp }

var placeholder = sync.OnceValue(func() placeholderPatterns {
	return placeholderPatterns{
		todo:     regexp.MustCompile(`^\W*(TODO|FIXME|XXX|HACK)\b|\b(TODO|FIXME)[:(]|(?i)\.\.\. ?(existing|rest of( the)?) code|(implementation|code) goes here`),
		branch:   regexp.MustCompile(`^[\s}]*(if|else|elif|elsif|unless|case|default|when|switch|match|catch|except|rescue)\b|\bmatch .*\{\s*$|\s(if|unless)\s`),
		abstract: regexp.MustCompile(`(?i:abstract|unimplemented|noop|mock|fake|dummy)|\b(class|func \().*(Base|ABC|Protocol|Interface|Mixin)`),
		class:    regexp.MustCompile(`\bclass (\w+)(?:(?:\(| extends | < | : )(\w+))?`),
		double:   regexp.MustCompile(`(?i)(^|[/_.-])(mocks?|fakes?|stubs?|testutils?|testing)([/_.-]|$)`),
	}
})

// placeholders finds stubs, which block, and notes of work left, which warn.
func (c *check) placeholders() Result {
	var findings []Finding
	for _, f := range c.files {
		if !f.handwritten() || f.Added == 0 {
			continue
		}
		code, p := f.code(), placeholder()
		for _, hit := range rules.Stubs().Match(code, f.Owns) {
			findings = append(findings, Finding{
				File: f.Path, Line: hit.Line, Rule: "stub", Reason: "stub in place of an implementation", Fix: "implement it or remove it",
				Advisory: f.test || p.double.MatchString(f.Path) || deliberate(code, hit.Line-1),
			})
		}
		for _, comment := range code.Comments {
			for i, line := range strings.Split(comment.Text, "\n") {
				if f.Owns(comment.Line+i) && p.todo.MatchString(line) {
					findings = append(findings, Finding{
						File: f.Path, Line: comment.Line + i, Rule: "todo", Advisory: true,
						Reason: "work left: " + strings.Trim(line, "/*# \t"), Fix: "do it or remove the note",
					})
				}
			}
		}
	}
	return found(findings)
}

// deliberate reports whether the stub on a line, counted from 0, may be meant
// to stay: it guards one branch, or belongs to something abstract.
func deliberate(code *rules.Code, at int) bool {
	lines := code.Masked
	p, scopes := placeholder(), enclosing(lines, at)
	if p.branch.MatchString(lines[at]) || len(scopes) > 0 && p.branch.MatchString(lines[scopes[0]]) {
		return true
	}
	return slices.ContainsFunc(append(scopes, at), func(i int) bool {
		return p.abstract.MatchString(strings.ReplaceAll(lines[i], "unimplemented!", "")) || markedAbstract(code, i) || extended(lines, i)
	})
}

// markedAbstract reports whether the decorators or comments above a line say
// that it is abstract.
func markedAbstract(code *rules.Code, at int) bool {
	from := at
	for ; from > 0; from-- {
		above := strings.TrimSpace(code.Masked[from-1])
		if strings.HasPrefix(above, "@abstract") {
			return true
		} else if above != "" && above[0] != '@' {
			break
		}
	}
	return slices.ContainsFunc(code.Comments, func(c source.Comment) bool {
		return from < c.Line && c.Line <= at && strings.Contains(c.Text, "@abstract")
	})
}

// extended reports whether a line declares a class that another in the file extends.
func extended(lines []string, at int) bool {
	class := placeholder().class.FindStringSubmatch(lines[at])
	return class != nil && slices.ContainsFunc(lines, func(line string) bool {
		other := placeholder().class.FindStringSubmatch(line)
		return other != nil && other[2] == class[1]
	})
}

// enclosing returns the lines that open the blocks around a line, innermost first.
func enclosing(lines []string, at int) []int {
	var scopes []int
	for i, depth := at-1, indent(lines[at]); i >= 0 && depth > 0; i-- {
		if line := strings.TrimSpace(lines[i]); indent(lines[i]) < depth && line != "" && line != "{" && line[0] != ')' {
			scopes, depth = append(scopes, i), indent(lines[i])
		}
	}
	return scopes
}
