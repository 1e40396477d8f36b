package gates

import (
	"fmt"

	"swarmforge/internal/pathrule"
	"swarmforge/internal/text"
)

// spareFiles is how many files beyond a brief's list are tolerated.
const spareFiles = 2

// ownership finds changes outside the role's paths.
func (c *check) ownership() Result {
	switch {
	case c.Owns == nil:
		return Result{}
	case len(c.Owns) == 0:
		return found(c.outside(nil, "this role is read-only"))
	}
	return found(c.outside(c.Owns, "this role may change only "+text.List(c.Owns, 5)))
}

// briefFiles finds changes outside the files of a plan's brief.
func (c *check) briefFiles() Result {
	findings := c.outside(c.Files, fmt.Sprintf("more than %d files beyond the brief's %s", spareFiles, text.List(c.Files, 5)))
	if len(findings) > spareFiles {
		for i := range findings {
			findings[i].Fix += ", or if the task needs it, `swarm reserve FILE`"
		}
		return found(findings)
	}
	var r Result
	for _, f := range findings {
		r.Note += "; " + f.File
	}
	if r.Note != "" {
		r.Note = "beyond the brief:" + r.Note[1:]
	}
	return r
}

func (c *check) outside(allowed []string, reason string) []Finding {
	var findings []Finding
	rules := pathrule.New(allowed...)
	for _, f := range c.files {
		if !rules.Match(f.Path) {
			findings = append(findings, Finding{File: f.Path, Reason: reason, Fix: "undo the change and commit"})
		}
	}
	return findings
}
