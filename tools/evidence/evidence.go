// Package evidence tells what the gates, the reviewers and the person made of
// each task, from the journal.
package evidence

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/checkpoint"
	"swarmforge/handoff/gates"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/internal/project"
	"swarmforge/internal/text"
)

// Task is the evidence about one task.
type Task struct {
	Name string `json:"name"`
	// State is Open, or the type of the event that ended the task.
	State string `json:"state"`
	// Steps are in the order in which they happened.
	Steps []Step `json:"steps"`
	// Unchecked lists the handoffs that no passed attempt vouches for.
	Unchecked []Handoff `json:"unchecked,omitempty"`

	handoffs []Handoff
}

// Open is the State of a task that has not ended.
const Open = "open"

// Handoff is a commit that a role handed on.
type Handoff struct {
	Role   string `json:"role"`
	Commit string `json:"commit"`
}

// Step is an attempt at a handoff, a review, an approval or an override. It has
// the fields of its event.
type Step struct {
	Time   time.Time    `json:"time"`
	Type   journal.Type `json:"type"`
	Role   string       `json:"role"`
	Commit string       `json:"commit,omitempty"`
	Kind   string       `json:"kind"`
	Text   string       `json:"text,omitempty"`
	// Report is set for an attempt once its task is loaded.
	Report *gates.Report `json:"report,omitempty"`

	id string
}

// Lacking reports whether the task was finished with a handoff that has no evidence.
func (t *Task) Lacking() bool {
	return t.State != Open && t.State != string(journal.Cancelled) && len(t.Unchecked) > 0
}

// Load reads the reports of the task's attempts. One that was deleted stays nil.
func (t *Task) Load(p project.Project) error {
	for i, s := range t.Steps {
		if s.Type == checkpoint.Gated {
			a, err := checkpoint.ReadAttempt(p, s.id)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			t.Steps[i].Report = a.Report
		}
	}
	return nil
}

// Tasks are in the order in which they began. A name may have been used again.
type Tasks []*Task

// Read returns the evidence about every task, without the reports.
func Read(p project.Project) (Tasks, error) { return read(p, bears) }

func read(p project.Project, keep func(line []byte) bool) (Tasks, error) {
	f := fold{tasks: Tasks{}, latest: map[string]*Task{}}
	_, err := journal.Read(ledger.JournalPath(p), 0, keep, f.add)
	for _, t := range f.tasks {
		t.Unchecked = slices.DeleteFunc(t.handoffs, t.vouches)
	}
	return f.tasks, err
}

// Find returns the newest task of a name, with its reports.
func Find(p project.Project, name string) (*Task, error) {
	clue := fmt.Appendf(nil, `"task":"%s"`, journal.Spelled(name))
	tasks, err := read(p, func(line []byte) bool { return bytes.Contains(line, clue) })
	if len(tasks) == 0 && err == nil { // for the names to suggest
		tasks, err = Read(p)
	}
	if err != nil {
		return nil, err
	}
	names := map[string]bool{}
	for _, t := range slices.Backward(tasks) {
		if t.Name == name {
			return t, t.Load(p)
		}
		names[t.Name] = true
	}
	return nil, fmt.Errorf("no task is named %q%s", name, text.Suggest(name, slices.Sorted(maps.Keys(names))))
}

func (t *Task) vouches(h Handoff) bool {
	return slices.ContainsFunc(t.Steps, func(s Step) bool {
		return s.Type == checkpoint.Gated && s.Kind == checkpoint.Passed && s.Role == h.Role && s.Commit == h.Commit
	})
}

// bears passes over most of the lines that say nothing about evidence.
func bears(line []byte) bool {
	return bytes.Contains(line, []byte(`"task":`)) &&
		!bytes.Contains(line, []byte(`"type":"taken"`)) && !bytes.Contains(line, []byte(`"type":"completed"`))
}

// fold sorts events into tasks.
type fold struct {
	tasks  Tasks
	latest map[string]*Task
}

func (f *fold) add(e journal.Event) {
	step := Step{Time: e.Time, Type: e.Type, Role: e.Role, Commit: e.Commit, Kind: e.Kind, Text: e.Text, id: e.ID}
	switch e.Type {
	case journal.Released, journal.Overridden:
		step.Role = handoff.Person
		fallthrough
	case checkpoint.Gated, checkpoint.Reviewed:
		t := f.task(e.Task, Handoff{e.Role, e.Commit})
		t.Steps = append(t.Steps, step)
	case journal.Delivered, journal.Held:
		if h := (Handoff{e.From, e.Commit}); h.Commit != "" && e.Kind != handoff.Copy && h.Role != handoff.Person && h.Role != handoff.Swarm {
			if t := f.task(e.Task, h); !slices.Contains(t.handoffs, h) {
				t.handoffs = append(t.handoffs, h)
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
	if t == nil || t.State != Open && !slices.Contains(t.handoffs, h) {
		t = &Task{Name: name, State: Open, Steps: []Step{}}
		f.tasks, f.latest[name] = append(f.tasks, t), t
	}
	return t
}
