package tokens

import (
	"bytes"
	"maps"
	"slices"
	"time"

	book "swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
)

// work is what the journal says of conversations and open tasks, up to Offset.
// Times are in milliseconds.
type work struct {
	Offset int64
	Mark   uint64 // the journal's, at Offset

	Conversations map[string][]string // by role
	Holding       map[string]stint    // the items in process, by role and name
	// Near has, among others, each ended stint that bears on an open task.
	Near  []stint
	Began map[string]int64 // when each open task was first handed on
	// Free is when each role last finished with a task, or else first started.
	Free map[string]int64
	// Past is the size of what follows in the cache.
	Past int64

	// ended are the stints that have ended since the cache was read, at saved.
	ended []stint
	saved int64
}

func newWork() work {
	return work{Conversations: map[string][]string{}, Holding: map[string]stint{}, Began: map[string]int64{}, Free: map[string]int64{}}
}

// stint is a Span in the form that is quickest to load.
type stint struct {
	Role, Task string
	From, To   int64
}

func (s stint) span() Span {
	span := Span{Role: s.Role, Task: s.Task, From: time.UnixMilli(s.From)}
	if s.To != 0 {
		span.To = time.UnixMilli(s.To)
	}
	return span
}

func concernsWork(line []byte) bool {
	return slices.ContainsFunc([]string{`"task":`, `"started"`, `"conversation"`}, func(word string) bool {
		return bytes.Contains(line, []byte(word))
	})
}

func (w *work) apply(e journal.Event) {
	at, item := e.Time.UnixMilli(), e.Role+"/"+e.ID
	switch e.Type {
	case journal.Started, journal.Conversation:
		if ids := w.Conversations[e.Role]; e.ID != "" && (len(ids) == 0 || ids[len(ids)-1] != e.ID) {
			w.Conversations[e.Role] = append(ids, e.ID)
		}
		if w.Free[e.Role] == 0 {
			w.Free[e.Role] = at
		}
	case journal.Delivered, journal.Held:
		if w.Began[e.Task] == 0 && e.Commit != "" && (e.Type == journal.Held || book.IsWork(e.Kind)) {
			w.begin(e.From, e.Task, at)
		}
	case journal.Taken:
		if _, held := w.Holding[item]; !held && e.Task != "" {
			w.Holding[item] = stint{Role: e.Role, Task: e.Task, From: at}
		}
	case journal.Completed:
		if s, held := w.Holding[item]; held {
			w.end(s, at)
			delete(w.Holding, item)
		}
		if book.IsWork(e.Kind) {
			w.Free[e.Role] = at
		}
	case journal.Landed, journal.Ended, journal.Cancelled:
		delete(w.Began, e.Task)
	}
}

// begin opens a task. No mail brought it to the role that names it, so it is
// charged with what that role has used since its last task.
func (w *work) begin(role, task string, at int64) {
	w.Began[task] = at
	if from := w.Free[role]; from != 0 {
		w.end(stint{Role: role, Task: task, From: from}, at)
		w.Free[role] = at
	}
}

func (w *work) end(s stint, at int64) {
	s.To = at
	w.Near, w.ended = append(w.Near, s), append(w.ended, s)
}

// isOpen reports whether a stint is of an open task, and not of an earlier one of its name.
func (w *work) isOpen(s stint) bool {
	began := w.Began[s.Task]
	return began != 0 && (s.To == 0 || s.To >= began)
}

// prune forgets the stints that share no time with an open task's, and never will.
func (w *work) prune() {
	open := map[string][]stint{}
	for _, s := range slices.Concat(w.Near, w.held()) {
		if s.To == 0 || w.isOpen(s) {
			open[s.Role] = append(open[s.Role], s)
		}
	}
	w.Near = slices.Clone(slices.DeleteFunc(w.Near, func(s stint) bool {
		return !w.isOpen(s) && s.To <= w.Free[s.Role] &&
			!slices.ContainsFunc(open[s.Role], func(o stint) bool { return o.From < s.To && (o.To == 0 || s.From < o.To) })
	}))
}

func (w *work) held() (stints []stint) {
	for _, item := range slices.Sorted(maps.Keys(w.Holding)) {
		stints = append(stints, w.Holding[item])
	}
	return stints
}

// spans returns those that a scope tells apart. past is what catchUp returned.
func (w *work) spans(which Tasks, past []stint) (spans []Span) {
	switch which {
	case NoTasks:
	case OpenTasks:
		w.prune()
		for _, s := range slices.Concat(w.Near, w.held()) {
			if !w.isOpen(s) {
				s.Task = "" // it takes its share of a batch
			}
			spans = append(spans, s.span())
		}
	case AllTasks:
		spans = make([]Span, 0, len(past)+len(w.Holding))
		for _, s := range append(past, w.held()...) {
			spans = append(spans, s.span())
		}
	}
	return spans
}
