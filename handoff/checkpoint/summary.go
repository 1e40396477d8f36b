package checkpoint

import (
	"slices"
	"strings"

	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/handoff/gates"
	"swarmforge/internal/text"
)

// The headers that sum up the evidence for the next role.
const (
	gatesHeader   = "gates"
	changedHeader = "changed"
	// failingHeader names the commands that failed, but only warned.
	failingHeader = "failing"
)

// maxLine bounds a line of the summary, in characters, so that the three stay
// within what a hop may print.
const maxLine = 76

// sign writes the summary of a passed attempt on its mail.
func sign(in desk.Inspection, a Attempt) {
	var security string
	if a.Review == nil || !a.Review.hasSecurityPass() {
		security = strings.Join(slices.Concat(a.Report.Security, headers(in.Answers, handoff.Security)), "; ")
	}
	var failing []string
	for _, g := range a.Report.With(gates.Warned) {
		if g.Name == "build" || g.Name == "lint" || g.Name == "test" {
			failing = append(failing, g.Name)
		}
	}
	for _, m := range in.Mail {
		m.Set(handoff.Security, text.Cut(security, 1000))
		if !a.Rework {
			m.Set(gatesHeader, a.Report.Verdict())
		}
		m.Set(failingHeader, strings.Join(failing, ","))
		if a.Report.Diff.Files > 0 {
			m.Set(changedHeader, a.Report.Changes())
		}
	}
}

// unproven reports whether an item's commit may fail the commands: it did, as a
// specifier's may, or it is rework, for which they did not run.
func unproven(it handoff.Item) bool {
	ungated := it.IsGit() && it.Get(gatesHeader) == "" && it.Get(handoff.From) != handoff.Swarm
	return ungated || it.Get(failingHeader) != "" || it.Get(handoff.Kind) == handoff.Rework
}

// summary is at most three lines on what the gates saw of work.
func summary(w handoff.Work, reviews bool) string {
	var lines []string
	add := func(label, key, ifCut string) {
		values := headers(w.Items, key)
		line := label + ": " + strings.Join(values, " | ")
		if text.Cut(line, maxLine) != line {
			line = text.Cut(line, maxLine-len(ifCut)) + ifCut
		}
		if len(values) > 0 {
			lines = append(lines, line)
		}
	}
	add("GATES", gatesHeader, "")
	add("CHANGED", changedHeader, "")
	if reviews {
		add("SECURITY PASS", handoff.Security, " see `swarm evidence TASK`")
	}
	return strings.Join(lines, "\n")
}

// headers returns the distinct values that items give a header.
func headers(items []handoff.Item, key string) []string {
	var values []string
	for _, it := range items {
		if v := it.Get(key); v != "" && !slices.Contains(values, v) {
			values = append(values, v)
		}
	}
	return values
}
