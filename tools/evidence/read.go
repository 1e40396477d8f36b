package evidence

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"

	"swarmforge/handoff"
	"swarmforge/handoff/checkpoint"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/internal/project"
	"swarmforge/internal/text"
)

// Tasks are in the order in which they began. A name may have been used again.
type Tasks []*Task

// All returns the evidence about every task, without the reports.
func All(p project.Project) (Tasks, error) {
	f := newFold()
	_, err := journal.Read(ledger.JournalPath(p), 0, bears, f.add)
	return f.result(), err
}

// Newest returns the newest task of each of some names, without the reports.
func Newest(p project.Project, names ...string) (map[string]*Task, error) {
	events, _, err := journal.Last(ledger.JournalPath(p), math.MaxInt, journal.Query{Tasks: append([]string{}, names...)})
	return NewestIn(events), err
}

// NewestIn is Newest for all the events of some tasks.
func NewestIn(events []journal.Event) map[string]*Task {
	f := newFold()
	for _, e := range events {
		f.add(e)
	}
	f.result()
	return f.latest
}

// Find returns the newest task of a name, with its reports.
func Find(p project.Project, name string) (*Task, error) {
	found, err := Newest(p, name)
	if err != nil {
		return nil, err
	}
	if t := found[name]; t != nil {
		return t, t.Load(p)
	}
	recent, err := ReadRecent(p)
	if err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("no task is named %q%s", name, text.Suggest(name, recent.Names()))
}

// bears passes over most of the lines that say nothing about evidence.
func bears(line []byte) bool {
	return bytes.Contains(line, []byte(`"task":`)) &&
		!bytes.Contains(line, []byte(`"type":"taken"`)) && !bytes.Contains(line, []byte(`"type":"completed"`))
}

// fold sorts events into tasks.
type fold struct {
	tasks  []*Task
	latest map[string]*Task
}

func newFold(tasks ...*Task) *fold {
	f := &fold{tasks: append([]*Task{}, tasks...), latest: map[string]*Task{}}
	for _, t := range tasks {
		f.latest[t.Name] = t
	}
	return f
}

func (f *fold) add(e journal.Event) {
	step := Step{Time: e.Time, Type: e.Type, Role: e.Role, Commit: e.Commit, Kind: e.Kind, Text: e.Text, ID: e.ID}
	switch e.Type {
	case journal.Released, journal.Overridden:
		step.Role = handoff.Person
		step.Kind, _, _ = strings.Cut(e.Kind, " ") // a waiver opens with its gate
		fallthrough
	case checkpoint.Gated, checkpoint.Reviewed:
		t := f.task(e.Task, Handoff{e.Role, e.Commit})
		t.Steps = append(t.Steps, step)
	case journal.Delivered, journal.Held:
		if h := (Handoff{e.From, e.Commit}); h.Commit != "" && e.Kind != handoff.Copy && h.Role != handoff.Person && h.Role != handoff.Swarm {
			if t := f.task(e.Task, h); !slices.Contains(t.Handoffs, h) {
				t.Handoffs = append(t.Handoffs, h)
			}
		}
	case journal.Landed, journal.Ended, journal.Cancelled:
		if t := f.latest[e.Task]; t != nil && t.State == Open {
			t.State = string(e.Type)
		}
	}
}

// task returns the open task of a name, which it may have to begin. Evidence
// travels apart from its handoff h, and may come after the task's end.
func (f *fold) task(name string, h Handoff) *Task {
	t := f.latest[name]
	if t == nil || t.State != Open && !slices.Contains(t.Handoffs, h) {
		t = &Task{Name: name, State: Open, Steps: []Step{}}
		f.tasks, f.latest[name] = append(f.tasks, t), t
	}
	return t
}

// result returns the tasks, each with what it leaves Unchecked.
func (f *fold) result() []*Task {
	for _, t := range f.tasks {
		t.Unchecked = slices.DeleteFunc(slices.Clone(t.Handoffs), t.vouches)
	}
	return f.tasks
}
