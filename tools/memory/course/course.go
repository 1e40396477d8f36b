// Package course follows each task through the journal, and says at its end how
// it went and what was said about it. It takes nothing from an agent's own account
// of how well it did.
package course

import (
	"slices"
	"strings"
	"time"

	"swarmforge/tools/memory"
	"swarmforge/tools/memory/learn"
)

const (
	// maxSaid bounds what is kept of a task whose name is used without end.
	maxSaid = 50
	// minRemarkWords is the length of the shortest note that may teach something.
	minRemarkWords = 4
)

// Tracker holds what is still open, so its size does not grow with the journal.
type Tracker struct {
	Tasks     map[string]*task  `json:"tasks"`
	Roles     map[string]*role  `json:"roles"`
	Plans     map[string]*run   `json:"plans"`
	Questions map[string]string `json:"questions"` // to the person, by id
}

// NewTracker returns a Tracker for the start of a journal.
func NewTracker() *Tracker {
	return &Tracker{Tasks: map[string]*task{}, Roles: map[string]*role{}, Plans: map[string]*run{}, Questions: map[string]string{}}
}

type role struct {
	Agent string            `json:"agent,omitempty"`
	Notes map[string]string `json:"notes,omitempty"` // unfinished, by file name
	// Request is the note in hand, which may become a task.
	Request *request `json:"request,omitempty"`
	Task    string   `json:"task,omitempty"` // the one in hand
}

type request struct {
	ID    string    `json:"id"`
	Taken time.Time `json:"taken"`
	Shown []string  `json:"shown,omitempty"`
}

type task struct {
	Plan    string           `json:"plan,omitempty"`
	Purpose string           `json:"purpose,omitempty"`
	Commits []string         `json:"commits,omitempty"`
	Said    []memory.Entry   `json:"said,omitempty"`
	Work    []*learn.Outcome `json:"work,omitempty"` // one for each role
	// Taken holds when each piece of mail in hand was taken.
	Taken map[string]time.Time `json:"taken,omitempty"`
}

// Yield is what an event gives to keep. Most give nothing.
type Yield struct {
	Entries  []memory.Entry
	Outcomes []learn.Outcome
	// Commits are those of the finished task that the first entry stands for.
	Commits []string
	// Review is the part of a plan that is over.
	Review *learn.Stretch
}

func (t *Tracker) role(name string) *role {
	if t.Roles[name] == nil {
		t.Roles[name] = &role{}
	}
	return t.Roles[name]
}

func (t *Tracker) task(name string) *task {
	if t.Tasks[name] == nil {
		t.Tasks[name] = &task{}
	}
	return t.Tasks[name]
}

// work returns a role's part in a task, which was last active at a time.
func (t *Tracker) work(name, role string, at time.Time) *learn.Outcome {
	task := t.task(name)
	i := slices.IndexFunc(task.Work, func(o *learn.Outcome) bool { return o.Role == role })
	if i < 0 {
		i, task.Work = len(task.Work), append(task.Work, &learn.Outcome{Task: name, Role: role, Began: at})
	}
	o := task.Work[i]
	o.Agent, o.Finished = t.role(role).Agent, at
	return o
}

func (t *task) say(e memory.Entry) {
	if words := len(strings.Fields(e.Text)); words >= minRemarkWords || words > 0 && e.Kind == memory.Finding {
		t.Said = last(append(t.Said, e), maxSaid)
	}
}

// Unfinished returns the work so far on the tasks that have not ended.
func (t *Tracker) Unfinished() []learn.Outcome {
	var all []learn.Outcome
	for _, task := range t.Tasks {
		for _, o := range task.Work {
			all = append(all, *o)
		}
	}
	return all
}

func last[T any](list []T, n int) []T { return list[max(len(list)-n, 0):] }

func union(list, more []string) []string {
	for _, s := range more {
		if !slices.Contains(list, s) {
			list = append(list, s)
		}
	}
	return last(list, maxSaid)
}

// Empty reports whether there is nothing to keep.
func (y Yield) Empty() bool { return len(y.Entries) == 0 && y.Review == nil }
