package gates

import "fmt"

const (
	// smallChange is the growth in lines of code below which no tests are expected.
	smallChange = 20
	// linesPerBranch is how dense a new file may be before its branches count.
	linesPerBranch = 4
)

// budget compares the code before and after the role's work.
func (c *check) budget() Result {
	limit := c.Settings.Budget
	var r Result
	over := func(file, rule, fix, format string, args ...any) {
		r.Findings = append(r.Findings, Finding{File: file, Rule: rule, Reason: fmt.Sprintf(format, args...), Fix: fix})
	}
	var code []*file
	var complexity, exports, codeLines, testLines int
	for _, f := range c.files {
		switch {
		case !f.handwritten():
		case f.test:
			testLines += f.Added
		default:
			code = append(code, f)
			d := f.delta()
			complexity, exports, codeLines = complexity+d.complexity, exports+d.exports, codeLines+d.lines
		}
	}
	// Code that only moved between files adds nothing on the whole.
	for _, f := range code {
		d, budget := f.delta(), limit.Complexity
		if len(f.Inherited) == 0 {
			budget += d.lines / linesPerBranch
		}
		if min(d.complexity, complexity) > budget {
			over(f.Path, "complexity", "simplify or split it", "complexity rose by %d (budget %d)", d.complexity, budget)
		}
	}
	if exports > limit.Exports {
		over("", "exports", "export only what others need", "the public API grew by %d symbols (budget %d)", exports, limit.Exports)
	}
	share, at, err := c.duplication(code)
	if err != nil {
		return missing("cannot read the files beside the changed ones: " + err.Error())
	}
	if share > limit.Duplication {
		over(at.File, "duplication", "share one copy", "%.0f%% of the new code repeats other code (budget %g%%)", share, limit.Duplication)
		r.Findings[len(r.Findings)-1].Line = at.Line
	}
	if ratio := float64(testLines) / float64(codeLines); codeLines >= smallChange && ratio < limit.TestRatio {
		over("", "test_ratio", "add tests", "%d lines of tests for %d of code (budget %g for each)", testLines, codeLines, limit.TestRatio)
	}
	r.Note = fmt.Sprintf("complexity %+d, exports %+d, duplication %.0f%%, code %+d lines, tests %+d", complexity, exports, share, codeLines, testLines)
	return r
}
