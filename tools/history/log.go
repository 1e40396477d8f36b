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
)

// Query picks events.
type Query struct {
	Task, Role string
	Last       int
	// All includes the small steps: wakes and changes of state.
	All bool
}

// Log is events in the order in which they happened.
type Log []journal.Event

// Read returns the last events that match a query.
func Read(p project.Project, q Query) (Log, error) {
	events, _, err := journal.Tail(ledger.JournalPath(p), max(q.Last, 0), q.matches)
	return append(Log{}, events...), err
}

func (q Query) matches(e journal.Event) bool {
	small := e.Type == journal.State || e.Type == journal.Woke || e.Type == journal.Conversation || e.Type == journal.Resolved
	return (q.All || !small) && (q.Task == "" || e.Task == q.Task) &&
		(q.Role == "" || strings.EqualFold(e.Role, q.Role) || strings.EqualFold(e.From, q.Role))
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
	case e.Role == "":
		who = e.From
	case e.Type == journal.Delivered:
		who = e.From + " → " + e.Role
	}
	words := fmt.Sprintf("%s %s %s %s", who, e.Kind, e.Task, git.Short(e.Commit))
	if e.Text != "" {
		words = strings.TrimSpace(words) + ": " + text.Cut(e.Text, 300)
	}
	return fmt.Sprintf("%-9s %s", text.Line(string(e.Type)), text.Line(words))
}
