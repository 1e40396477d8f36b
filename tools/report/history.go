package report

import (
	"slices"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/launcher/supervise"
	"swarmforge/tools/status"
)

// Digest keeps what a report needs of the whole journal beside it.
var Digest = journal.Digest[*history]{Name: "report", Version: 1, New: newHistory}

// history is a few numbers for each handoff and each task, in the form that is
// quickest to load. Times are in milliseconds.
type history struct {
	Last  int64
	Roles map[string]*course
	// Flagged holds the role of each key on the attention list.
	Flagged  map[string]string
	Tasks    []brief
	Handoffs []int64 // when each was delivered

	named map[string]int // places in Tasks
}

// course is how a role's activity has changed, and what decides the next change.
type course struct {
	// At each of the Times it changed to the next of Activities, an index of status.Activities.
	Times      []int64
	Activities []byte

	State   string
	Holding []string
	Flags   int
}

// brief sums up what happened under one task name.
type brief struct {
	Name           string
	Outcome        journal.Type
	Began, Last    int64
	Hops, Returned int
}

func newHistory() *history {
	return &history{Roles: map[string]*course{}, Flagged: map[string]string{}}
}

// Apply implements journal.Fold.
func (h *history) Apply(e journal.Event) {
	h.Last = max(h.Last, e.Time.UnixMilli()) // the clock may have been set back
	if e.Task != "" {
		h.followTask(e)
	}
	if e.Role != "" {
		h.followRole(e)
	}
}

// task returns the brief of a name, or nil.
func (h *history) task(name string) *brief {
	if h.named == nil {
		h.named = make(map[string]int, len(h.Tasks))
		for i, t := range h.Tasks {
			h.named[t.Name] = i
		}
	}
	if i, ok := h.named[name]; ok {
		return &h.Tasks[i]
	}
	return nil
}

// handsOn reports whether e passes a task's commits on.
func handsOn(e journal.Event) bool {
	return (e.Type == journal.Delivered || e.Type == journal.Held) && e.Commit != "" && e.Kind != handoff.Copy
}

func (h *history) followTask(e journal.Event) {
	t := h.task(e.Task)
	if t == nil && handsOn(e) {
		h.named[e.Task], h.Tasks = len(h.Tasks), append(h.Tasks, brief{Name: e.Task, Began: h.Last})
		t = h.task(e.Task)
	}
	switch {
	case t == nil:
	case handsOn(e):
		t.Outcome, t.Last = journal.Ended, h.Last
		if e.Type == journal.Delivered {
			h.Handoffs = append(h.Handoffs, h.Last)
			if t.Hops++; e.Kind == handoff.Rework {
				t.Returned++
			}
		}
	case e.Type == journal.Landed, e.Type == journal.Cancelled:
		t.Outcome, t.Last = e.Type, h.Last
	case e.Type == journal.Completed && ledger.IsWork(e.Kind):
		t.Last = h.Last
	}
}

func (h *history) followRole(e journal.Event) {
	c := h.Roles[e.Role]
	if c == nil {
		c = &course{State: supervise.Stopped}
		h.Roles[e.Role] = c
	}
	_, flagged := h.Flagged[e.ID]
	switch {
	case e.Type == journal.State:
		c.State = e.Kind
	case e.Type == journal.Taken:
		c.Holding = append(c.Holding, e.ID)
	case e.Type == journal.Completed:
		c.Holding = slices.DeleteFunc(c.Holding, func(id string) bool { return id == e.ID })
	case e.Type == journal.Attention && !flagged:
		h.Flagged[e.ID] = e.Role
		c.Flags++
	case e.Type == journal.Resolved && flagged:
		h.Roles[h.Flagged[e.ID]].Flags--
		delete(h.Flagged, e.ID)
	}
	now := indexOf(status.ActivityOf(c.State, len(c.Holding) > 0, c.Flags > 0))
	if n := len(c.Activities); n == 0 || c.Activities[n-1] != now {
		c.Times, c.Activities = append(c.Times, h.Last), append(c.Activities, now)
	}
}

func indexOf(a status.Activity) byte { return byte(slices.Index(status.Activities[:], a)) }
