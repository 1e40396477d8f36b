// Package history tells what a swarm has done, from its journal.
package history

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"time"

	"swarmforge/handoff/ledger"
	"swarmforge/internal/git"
	"swarmforge/internal/journal"
	"swarmforge/internal/project"
	"swarmforge/internal/text"
	"swarmforge/launcher/supervise"
	"swarmforge/tools/plan"
)

const (
	// maxText is how much of a note or reason a line shows.
	maxText     = 300
	followEvery = 100 * time.Millisecond
)

// Query picks events.
type Query struct {
	Task, Role string
	// Words must all be in an event's text, in any case.
	Words []string
	Last  int
	// All includes the small steps: wakes, and changes of state other than crashes.
	All bool
}

// Log is events in the order in which they happened.
type Log []journal.Event

// Read returns the last events that match a query.
func Read(p project.Project, q Query) (Log, error) {
	events, _, err := journal.Last(ledger.JournalPath(p), q.Last, q.picks())
	return append(Log{}, events...), err
}

// Follow shows the last events that match a query, and then each new one, until
// show fails.
func Follow(p project.Project, q Query, show func(journal.Event) error) error {
	path, picks := ledger.JournalPath(p), q.picks()
	events, end, err := journal.Last(path, q.Last, picks)
	for err == nil {
		for _, e := range events {
			if err := show(e); err != nil {
				return err
			}
		}
		time.Sleep(followEvery)
		events = nil
		end, err = journal.Read(path, end, nil, func(e journal.Event) {
			if picks.Matches(e) {
				events = append(events, e)
			}
		})
	}
	return err
}

func (q Query) picks() journal.Query {
	picks := journal.Query{Role: q.Role, Words: q.Words, Where: func(e journal.Event) bool {
		if e.Type == journal.State {
			return q.All || e.Kind == supervise.Crashed
		}
		return q.All || e.Type != journal.Woke && e.Type != journal.Conversation && e.Type != journal.Resolved
	}}
	if q.Task != "" {
		picks.Tasks = []string{q.Task}
	}
	return picks
}

// Print writes one line for each event.
func (l Log) Print(out io.Writer) error {
	w := bufio.NewWriter(out)
	for _, e := range l {
		fmt.Fprintln(w, e.Time.Local().Format(time.DateTime), Describe(e))
	}
	return w.Flush()
}

// Describe says on one line what an event records.
func Describe(e journal.Event) string {
	who := e.Role
	switch {
	case e.Type == plan.Event:
		who = e.ID
	case e.Role == "":
		who = e.From
	case e.Type == journal.Delivered:
		who = e.From + " → " + e.Role
	}
	words := fmt.Sprintf("%s %s %s %s", who, e.Kind, e.Task, git.Short(e.Commit))
	if e.Text != "" {
		words = strings.TrimSpace(words) + ": " + text.Cut(e.Text, maxText)
	}
	return fmt.Sprintf("%-9s %s", text.Line(string(e.Type)), text.Line(words))
}
