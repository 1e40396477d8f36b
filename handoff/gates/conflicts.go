package gates

import (
	"strings"

	"swarmforge/internal/source"
)

// conflicts finds the markers of an unresolved merge.
func (c *check) conflicts() Result {
	var findings []Finding
	for _, f := range c.files {
		// A fixture, a string or a fenced example may show a conflict on
		// purpose, but not one that came about in a merge.
		if f.ignored || f.fixture && !f.Resolved {
			continue
		}
		fenced, open := false, false
		for i, line := range f.Blob.Lines() {
			if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
				fenced = !fenced && source.IsDoc(f.Path)
			}
			starts, ends := isMarker(line, '<'), isMarker(line, '>')
			if !starts && !ends || !f.Owns(i+1) || !f.Resolved && (fenced || f.inString(i)) {
				continue
			}
			if starts || !open {
				findings = append(findings, Finding{
					File: f.Path, Line: i + 1, Reason: "conflict marker", Fix: "resolve the conflict and delete the markers",
				})
			}
			open = starts
		}
	}
	return found(findings)
}

// isMarker reports whether a line is seven marks and a label. A bare row of
// marks is a drawing, or a quotation in Markdown.
func isMarker(line string, mark byte) bool {
	return len(line) > 8 && line[0] == mark && line[7] == ' ' && strings.Count(line[:7], string(mark)) == 7
}

// inString reports whether a line, counted from 0, starts in a string or a comment.
func (f *file) inString(line int) bool {
	masked := f.code().Masked
	return line < len(masked) && strings.HasPrefix(masked[line], " ")
}
