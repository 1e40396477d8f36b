// Package report writes what a swarm has done as one HTML page, which needs no
// network and runs no script. Its size does not grow with the history.
package report

import (
	_ "embed"
	"errors"
	"html/template"
	"io"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/text"
	"swarmforge/tools/status"
	"swarmforge/tools/tokens"
)

//go:embed report.html
var page string

const mostAttention = 10

// Report is all that the page shows.
type Report struct {
	Project   string
	Made      time.Time
	Attention []ledger.Attention
	// MoreAttention counts what Attention leaves out.
	MoreAttention int
	Timeline      Timeline

	Total          tokens.Totals
	ByRole, ByTask Chart
	Notices        []string

	Plans []Plan
	// Tasks are the open ones and then the latest. The counts are of all.
	Tasks                   []*Task
	Begun, Landed, Handoffs int
}

// Options are the circumstances of a report.
type Options struct {
	// Since, if set, leaves out what was over before it.
	Since, Now time.Time
	Getenv     func(string) string
}

// Read gathers a team's report.
func Read(team *handoff.Team, o Options) (*Report, error) {
	r := &Report{Project: filepath.Base(team.Project.Root), Made: o.Now}
	l, err := ledger.Read(team.Project)
	if err != nil {
		return nil, err
	}
	past, err := Digest.Read(ledger.JournalPath(team.Project))
	if err != nil {
		return nil, err
	}
	present, end := status.Of(team, l, o.Now), time.UnixMilli(past.Last)
	if present.Daemon.Running {
		end = o.Now
	}
	r.Attention = present.Attention[:min(len(present.Attention), mostAttention)]
	r.MoreAttention = len(present.Attention) - len(r.Attention)
	r.addTasks(past, present.Tasks, o.Since, end)

	var parts errgroup.Group // each fills in fields of its own
	parts.Go(func() error { return r.addUse(team, o) })
	parts.Go(func() error { return r.addDetails(team.Project) })
	r.Timeline = past.timeline(team.Names(), o.Since, end)
	return r, errors.Join(r.addPlans(team.Project, l), parts.Wait())
}

// WriteHTML writes the page.
func (r *Report) WriteHTML(w io.Writer) error {
	t, err := template.New("report").Funcs(template.FuncMap{
		"line":   text.Line,
		"cut":    func(s string) string { return text.Line(text.Cut(s, 300)) },
		"amount": status.Amount,
		"length": length,
		"when":   func(t time.Time) string { return t.In(r.Made.Location()).Format("2 Jan 2006, 15:04") },
	}).Parse(page)
	if err != nil {
		return err
	}
	return t.Execute(w, r)
}

// length says in a few characters how long d is.
func length(d time.Duration) string {
	start := time.Unix(0, 0)
	return status.Age(start, start.Add(d))
}
