package gates

import (
	"fmt"
	"slices"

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
		if persons := c.Shared && c.isSnapshot(f.Latest); !persons && !rules.Match(f.Path) {
			findings = append(findings, Finding{File: f.Path, Reason: reason, Fix: c.undo(f)})
		}
	}
	return findings
}

// undo says how to take back the change to a file. It names a command, since the
// guard lets no role edit a file that it does not own.
func (c *check) undo(f *file) string {
	switch {
	case c.isSnapshot(f.First), !slices.Contains(c.set.Run, f.First):
		return "undo the change and commit"
	case c.Shared:
		return fmt.Sprintf("leave the file, which may be the person's: git restore --staged --source %.10s FILE, and commit", c.set.Floor)
	}
	return fmt.Sprintf("git restore --staged --worktree --source %.10s FILE, and commit", c.set.Floor)
}
