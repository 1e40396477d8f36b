package evidence

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"swarmforge/handoff/checkpoint"
	"swarmforge/handoff/post"
	"swarmforge/internal/git"
	"swarmforge/internal/journal"
	"swarmforge/internal/text"
)

// listed is how many tasks Print shows, and how many more that lack evidence.
const listed = 20

// Print writes a line for each of the last tasks, and names the finished ones
// that lack evidence.
func (r *Recent) Print(out io.Writer) error {
	w, ts := bufio.NewWriter(out), r.Tasks
	if len(ts) == 0 {
		fmt.Fprintln(w, "No task has been handed on yet.")
		return w.Flush()
	}
	table := text.Table{{"TASK", "STATE", "PASSED", "REFUSED", "REVIEWS", "APPROVALS", "OVERRIDES"}}
	for _, t := range ts[max(len(ts)-listed, 0):] {
		table.Add(t.Name, t.State, t.Count(checkpoint.Gated, checkpoint.Passed), t.Count(checkpoint.Gated, checkpoint.Refused),
			t.Count(checkpoint.Reviewed, ""), t.Count(journal.Released, post.HoldApproval), t.Count(journal.Overridden, ""))
	}
	fmt.Fprint(w, table)
	lacking, lacks := slices.Clone(r.Lacking), r.Lacks
	for _, t := range ts {
		if t.Lacking() {
			lacking, lacks = append(lacking, t.Name), lacks+1
		}
	}
	if slices.Reverse(lacking); lacks > 0 {
		fmt.Fprint(w, "\nFinished without evidence: ", text.Line(strings.Join(lacking[:min(lacks, listed)], ", ")))
		if lacks > listed {
			fmt.Fprintf(w, " and %d more", lacks-listed)
		}
		fmt.Fprintln(w)
	}
	return w.Flush()
}

// Print lists the last of the tasks, as Recent does.
func (ts Tasks) Print(out io.Writer) error { return (&Recent{Tasks: ts}).Print(out) }

// Count returns the number of the task's steps of a type, and of a kind unless
// that is empty.
func (t *Task) Count(typ journal.Type, kind string) (n int) {
	for _, s := range t.Steps {
		if s.Type == typ && (kind == "" || s.Kind == kind) {
			n++
		}
	}
	return n
}

// Print writes the task's steps, with the report of each role's last attempt.
func (t *Task) Print(out io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s\n", t.Name, t.State)
	for i, s := range t.Steps {
		fmt.Fprintf(&b, "\n%s  %s\n", s.Time.Local().Format("2006-01-02 15:04"), s)
		if s.Report != nil && !slices.ContainsFunc(t.Steps[i+1:], func(later Step) bool { return later.Report != nil && later.Role == s.Role }) {
			for line := range strings.Lines(s.Report.String()) {
				fmt.Fprintln(&b, strings.TrimRight("    "+line, " \n"))
			}
		}
	}
	for _, h := range t.Unchecked {
		fmt.Fprintf(&b, "\nNo evidence for %s, which %s handed on.\n", git.Short(h.Commit), h.Role)
	}
	_, err := io.WriteString(out, text.Plain(b.String()))
	return err
}

// Lines returns a line of plain text for each step but the refusals, and for
// each gap, as for the description of a pull request.
func (t *Task) Lines() []string {
	var lines []string
	for _, s := range t.Steps {
		if s.Kind != checkpoint.Refused {
			lines = append(lines, s.String())
		}
	}
	for _, h := range t.Unchecked {
		lines = append(lines, fmt.Sprintf("%s handed on %s without evidence", h.Role, git.Short(h.Commit)))
	}
	return lines
}

// String says on one line what happened.
func (s Step) String() string {
	did, detail := s.Kind, strings.ReplaceAll(s.Text, "\n", "; ")
	switch {
	case s.Type == journal.Overridden:
		did = "overrode " + s.Kind
	case s.Type == journal.Released && s.Kind == post.HoldApproval:
		did = "approved"
	case s.Type == journal.Released:
		did = "lifted the hold for " + s.Kind
	case s.Type == checkpoint.Gated && s.Kind == checkpoint.Refused:
		did = "was refused"
	case s.Type == checkpoint.Gated:
		did = "handed on"
	}
	if s.Report != nil {
		detail = s.Report.Verdict() + "; " + s.Report.Changes()
	}
	line := text.Line(s.Role + " " + did + " " + git.Short(s.Commit))
	if detail != "" {
		line += ": " + text.Line(detail)
	}
	return line
}
