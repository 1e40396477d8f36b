package tokens

import (
	"bytes"
	"encoding/gob"
	"math"
	"os"
	"slices"
	"time"

	book "swarmforge/handoff/ledger"
	"swarmforge/internal/durable"
	"swarmforge/internal/journal"
)

const (
	// saveEvery is how many bytes of the journal a count may have to read again.
	saveEvery = 256 << 10
	// markSize is how much of the journal's text ties the cache to it.
	markSize = 128
)

// work is what the journal says of conversations and tasks, up to Offset. Times
// are in milliseconds.
type work struct {
	Offset int64
	Mark   string // the text before Offset

	Conversations map[string][]string // by role
	Stints        []stint
	Holding       map[string]int   // the stint of each item in process, by role and name
	Began         map[string]int64 // when each open task was first handed on
	// Free is when each role last finished with a task, or else first started.
	Free map[string]int64

	saved int64
}

// stint is a Span in the form that is quickest to load.
type stint struct {
	Role, Task string
	From, To   int64
}

// catchUp reads what the journal has gained. The cache only saves time, so it
// may be missing, damaged or out of reach, as it is inside a sandbox.
func (w *work) catchUp(path, cache string) (err error) {
	if w.Offset == 0 {
		if data, err := os.ReadFile(cache); err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(w) != nil {
			*w = work{}
		}
		w.saved = w.Offset
	}
	if w.Offset == 0 || w.Mark != mark(path, w.Offset) {
		*w = work{Conversations: map[string][]string{}, Holding: map[string]int{}, Began: map[string]int64{}, Free: map[string]int64{}}
	}
	w.Offset, err = journal.Read(path, w.Offset, concernsWork, w.apply)
	w.Mark = mark(path, w.Offset)
	if w.Offset-w.saved >= saveEvery {
		var data bytes.Buffer
		if w.saved = w.Offset; gob.NewEncoder(&data).Encode(w) == nil {
			_ = durable.WriteCache(cache, data.Bytes())
		}
	}
	return err
}

// mark returns the text that ends at offset, or "" if there is none.
func mark(path string, offset int64) string {
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	text := make([]byte, min(max(offset, 0), markSize))
	n, _ := f.ReadAt(text, offset-int64(len(text))) // a short read differs, as it should
	return string(text[:n])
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
			w.Holding[item] = len(w.Stints)
			w.Stints = append(w.Stints, stint{Role: e.Role, Task: e.Task, From: at})
		}
	case journal.Completed:
		if i, held := w.Holding[item]; held {
			w.Stints[i].To = at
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
		w.Stints = append(w.Stints, stint{role, task, from, at})
		w.Free[role] = at
	}
}

func (w *work) spans(which Tasks) (spans []Span) {
	if which == NoTasks {
		return nil
	}
	wanted := func(s stint) bool {
		began := w.Began[s.Task]
		return which == AllTasks || began != 0 && (s.To == 0 || s.To >= began)
	}
	first := int64(math.MaxInt64)
	for _, s := range w.Stints {
		if wanted(s) {
			first = min(first, s.From)
		}
	}
	for _, s := range w.Stints {
		span := Span{Role: s.Role, From: time.UnixMilli(s.From)}
		if s.To != 0 {
			span.To = time.UnixMilli(s.To)
		}
		if wanted(s) {
			span.Task = s.Task
		} else if s.To != 0 && s.To <= first {
			continue // any other may have shared a batch with one that is wanted
		}
		spans = append(spans, span)
	}
	return spans
}
