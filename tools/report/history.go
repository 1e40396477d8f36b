package report

import (
	"time"

	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/internal/project"
	"swarmforge/launcher/supervise"
	"swarmforge/tools/status"
)

// history is what one pass over the journal leaves.
type history struct {
	since, last time.Time
	roles       map[string]*course
	// flagged holds the role of each key on the attention list.
	flagged  map[string]string
	tasks    map[string]*Task
	handoffs int
}

// course is how a role's activity has changed, and what decides the next change.
type course struct {
	changes []change

	state   string
	holding map[string]bool
	flags   int
}

type change struct {
	at int64 // in milliseconds
	to status.Activity
}

func newHistory(since time.Time) *history {
	return &history{since: since, roles: map[string]*course{}, flagged: map[string]string{}, tasks: map[string]*Task{}}
}

func readHistory(p project.Project, since time.Time) (*history, error) {
	h := newHistory(since)
	_, err := journal.Read(ledger.JournalPath(p), 0, nil, h.apply)
	return h, err
}

func (h *history) apply(e journal.Event) {
	if e.Time.Before(h.last) { // the clock was set back
		e.Time = h.last
	}
	h.last = e.Time
	h.follow(e)
	if e.Role == "" {
		return
	}
	c := h.roles[e.Role]
	if c == nil {
		c = &course{state: supervise.Stopped, holding: map[string]bool{}}
		h.roles[e.Role] = c
	}
	_, flagged := h.flagged[e.ID]
	switch {
	case e.Type == journal.State:
		c.state = e.Kind
	case e.Type == journal.Taken:
		c.holding[e.ID] = true
	case e.Type == journal.Completed:
		delete(c.holding, e.ID)
	case e.Type == journal.Attention && !flagged:
		h.flagged[e.ID] = e.Role
		c.flags++
	case e.Type == journal.Resolved && flagged:
		h.roles[h.flagged[e.ID]].flags--
		delete(h.flagged, e.ID)
	}
	now := status.ActivityOf(c.state, len(c.holding) > 0, c.flags > 0)
	if n := len(c.changes); n == 0 || c.changes[n-1].to != now {
		c.changes = append(c.changes, change{e.Time.UnixMilli(), now})
	}
}
