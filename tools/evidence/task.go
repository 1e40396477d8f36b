// Package evidence tells what the gates, the reviewers and the person made of
// each task, from the journal.
package evidence

import (
	"errors"
	"io/fs"
	"slices"
	"time"

	"swarmforge/handoff/checkpoint"
	"swarmforge/handoff/gates"
	"swarmforge/internal/journal"
	"swarmforge/internal/project"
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

	// Handoffs are all that were made, and Settled is set once a sweep has seen the task finished.
	Handoffs []Handoff `json:"-"`
	Settled  bool      `json:"-"`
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
	// ID is the event's, which for an attempt names its report.
	ID string `json:"-"`
}

// Lacking reports whether the task was finished with a handoff that has no evidence.
func (t *Task) Lacking() bool {
	return t.State != Open && t.State != string(journal.Cancelled) && len(t.Unchecked) > 0
}

// Load reads the reports of the task's attempts. One that was deleted stays nil.
func (t *Task) Load(p project.Project) error {
	for i, s := range t.Steps {
		if s.Type == checkpoint.Gated {
			a, err := checkpoint.ReadAttempt(p, s.ID)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			t.Steps[i].Report = a.Report
		}
	}
	return nil
}

func (t *Task) vouches(h Handoff) bool {
	return slices.ContainsFunc(t.Steps, func(s Step) bool {
		return s.Type == checkpoint.Gated && s.Kind == checkpoint.Passed && s.Role == h.Role && s.Commit == h.Commit
	})
}
