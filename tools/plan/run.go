package plan

import (
	"slices"
	"time"

	"swarmforge/tools/plan/claim"
)

// Run is a plan that was started, and how far it has come.
type Run struct {
	Charter
	Progress
}

// Charter is what was asked for and agreed to. It seldom changes.
type Charter struct {
	// Plan is in force. It has no tasks until a proposal is accepted.
	Plan Plan `json:"plan"`
	// By is who started it: a role, or the person.
	By      string    `json:"by"`
	Started time.Time `json:"started"`
	// Since is where the journal ended then.
	Since int64 `json:"since"`
	// Base is the commit that it starts from, and Onto the branch that was on.
	Base string `json:"base"`
	Onto string `json:"onto,omitempty"`

	Proposal *Proposal `json:"proposal,omitempty"`
	// Additions are tasks that agents found, which wait for the person.
	Additions []Task `json:"additions,omitempty"`
	// Dropped are tasks that the person took out, and that nobody has put back.
	Dropped []Task `json:"dropped,omitempty"`
	// Closed says how the plan ended, once it has: merged, dropped and so on.
	Closed string `json:"closed,omitempty"`
}

// Proposal is a plan, or an edit of one, that is not in force yet.
type Proposal struct {
	Plan  Plan   `json:"plan"`
	By    string `json:"by"`
	Stage Stage  `json:"stage"`
	// Remark is the last word on it, of the critic or the person.
	Remark    string `json:"remark,omitempty"`
	Revisions int    `json:"revisions,omitempty"`
	// Mail names the note whose reader must move the proposal on.
	Mail string `json:"mail,omitempty"`
}

// Stage is where a plan stands as a whole.
type Stage string

// The stages of a proposal, and then those of a plan in force.
const (
	InReview   Stage = "with the critic"
	InRevision Stage = "being revised"
	Rejected   Stage = "rejected"
	Unapproved Stage = "awaiting approval"

	Underway Stage = "running"
	Paused   Stage = "paused"
	Finished Stage = "finished"
)

// Progress is what has become of the tasks, as of one place in the journal.
type Progress struct {
	Offset int64 `json:"offset"`
	// Records holds, by id, the tasks that have ever been sent out.
	Records map[string]*Record `json:"records"`
	// Begun is set once the plan has its branch.
	Begun bool `json:"begun,omitempty"`
	// Passed lists the phases that have landed whole, and Pause is the one after
	// which the plan waits for the person.
	Passed []int `json:"passed,omitempty"`
	Pause  int   `json:"pause,omitempty"`
	// Ended is when the last task landed.
	Ended time.Time `json:"ended,omitzero"`
	// Sites are those of the tasks' rules on the plan's branch.
	Sites claim.Sites `json:"sites,omitempty"`
}

// State is where a task stands.
type State string

// The states of a task. Blocked is never stored: it is Waiting behind a failure.
const (
	Waiting State = "waiting"
	Running State = "running"
	Landed  State = "landed"
	Failed  State = "failed"
	Blocked State = "blocked"
)

// Record is the course of one task.
type Record struct {
	State    State  `json:"state"`
	Worker   string `json:"worker,omitempty"`
	Attempts int    `json:"attempts"`
	// Returns counts how often it was sent back for rework.
	Returns int `json:"returns,omitempty"`
	// Commit is its newest, from which another attempt goes on.
	Commit string `json:"commit,omitempty"`
	Reason string `json:"reason,omitempty"` // why it failed
}

// Fail notes that the task has failed.
func (r *Record) Fail(reason string) { r.State, r.Reason = Failed, reason }

// State returns where a task stands.
func (p *Progress) State(id string) State {
	if r := p.Records[id]; r != nil {
		return r.State
	}
	return Waiting
}

func (p *Progress) started(id string) bool { return p.State(id) == Running || p.State(id) == Landed }

// WasDropped reports whether a task is among the Dropped.
func (c *Charter) WasDropped(id string) bool {
	return slices.ContainsFunc(c.Dropped, func(t Task) bool { return t.ID == id })
}

// Stage returns where the plan stands.
func (r *Run) Stage() Stage {
	switch {
	case r.Closed != "":
		return Stage(r.Closed)
	case len(r.Plan.Tasks) == 0 && r.Proposal != nil:
		return r.Proposal.Stage
	case r.Phase() == 0:
		return Finished
	case r.Pause != 0:
		return Paused
	}
	return Underway
}

// Phase returns the first phase that has not landed whole, or 0.
func (r *Run) Phase() int {
	phase := 0
	for _, t := range r.Plan.Tasks {
		if (phase == 0 || t.Phase < phase) && r.State(t.ID) != Landed {
			phase = t.Phase
		}
	}
	return phase
}

// PauseComesFirst reports whether the person's approval ends a pause. An edit goes
// before that only if it waits for them: overruling takes an approval of its own.
func (r *Run) PauseComesFirst() bool {
	return r.Stage() == Paused && (r.Proposed() == nil || r.Proposal != nil && r.Proposal.Stage != Unapproved)
}

// Proposed returns the plan with all that is not in force yet, or nil if nothing is.
func (r *Run) Proposed() *Plan {
	if r.Closed != "" || r.Proposal == nil && len(r.Additions) == 0 {
		return nil
	}
	p := r.Plan
	if r.Proposal != nil {
		p = r.Proposal.Plan
	}
	p.Tasks = slices.Clone(p.Tasks)
	for _, t := range r.Additions {
		if p.Task(t.ID) == nil {
			p.Tasks = append(p.Tasks, t)
		}
	}
	return &p
}
