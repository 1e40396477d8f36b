package report

import (
	"cmp"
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
	Handoffs []int64 // when each was delivered
	// Tasks are the unfinished ones and the latest, of which Kept outlived the last
	// sweep. Of the rest, only the times of their ends remain, to count them by.
	Tasks            []brief
	Kept             int
	Landed, Unlanded []int64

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
	Over           bool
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
		h.named = placesOf(h.Tasks)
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
		if len(h.Tasks) >= 2*max(h.Kept, mostTasks) {
			h.sweep()
		}
		h.named[e.Task], h.Tasks = len(h.Tasks), append(h.Tasks, brief{Name: e.Task, Began: h.Last})
		t = h.task(e.Task)
	}
	switch {
	case t == nil:
	case handsOn(e):
		t.Outcome, t.Last, t.Over = journal.Ended, h.Last, false
		if e.Type == journal.Delivered {
			h.Handoffs = append(h.Handoffs, h.Last)
			if t.Hops++; e.Kind == handoff.Rework {
				t.Returned++
			}
		}
	case e.Type == journal.Landed, e.Type == journal.Cancelled:
		t.Outcome, t.Last, t.Over = e.Type, h.Last, true
	case e.Type == journal.Ended:
		t.Over = true
	case e.Type == journal.Completed && ledger.IsWork(e.Kind):
		t.Last = h.Last
	}
}

// sweep drops the briefs that no report will show.
func (h *history) sweep() {
	slices.SortFunc(h.Tasks, latestFirst)
	kept := h.Tasks[:mostTasks]
	for _, t := range h.Tasks[mostTasks:] {
		switch {
		case !t.Over:
			kept = append(kept, t)
		case t.Outcome == journal.Landed:
			h.Landed = append(h.Landed, t.Last)
		default:
			h.Unlanded = append(h.Unlanded, t.Last)
		}
	}
	h.Tasks, h.Kept, h.named = kept, len(kept), placesOf(kept)
}

func latestFirst(a, b brief) int {
	return cmp.Or(cmp.Compare(b.Last, a.Last), cmp.Compare(a.Began, b.Began), cmp.Compare(a.Name, b.Name))
}

func placesOf(tasks []brief) map[string]int {
	places := make(map[string]int, len(tasks))
	for i, t := range tasks {
		places[t.Name] = i
	}
	return places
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
