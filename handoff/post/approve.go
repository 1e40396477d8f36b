package post

import (
	"fmt"
	"slices"

	"swarmforge/handoff"
	"swarmforge/internal/durable"
	"swarmforge/internal/git"
	"swarmforge/internal/journal"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
)

// Requests that decide on a held handoff. Each takes a Verdict.
const (
	OpApprove = "approve"
	OpReject  = "reject"
)

// Verdict is the person's decision on a task.
type Verdict struct {
	Task string `json:"task"`
	// Commit, if set, is the one that the person looked at.
	Commit string `json:"commit,omitempty"`
	Reason string `json:"reason,omitempty"`
}

func (o *Office) handleApprovals() {
	Handle(o, OpApprove, PersonOnly, o.deciding(true, o.approve))
	Handle(o, OpReject, PersonOnly, o.deciding(false, o.reject))
}

// deciding returns a handler that turns to held mail if no Decider acts.
func (o *Office) deciding(approved bool, onMail func(Verdict) (string, error)) func(string, Verdict) (string, error) {
	return func(_ string, v Verdict) (string, error) {
		for _, decide := range o.Deciders {
			if did, err := decide(v, approved); did != "" || err != nil {
				return did, err
			}
		}
		return onMail(v)
	}
}

// needsApproval holds the work of a role whose handoffs the person checks.
func (o *Office) needsApproval(m *handoff.Message) *Hold {
	from, err := o.Team.Member(m.Get(handoff.From))
	if kind := m.Get(handoff.Kind); err != nil || !from.Approve || !m.IsGit() || kind == handoff.Rework || kind == handoff.Copy {
		return nil
	}
	task := m.Get(handoff.Task)
	return &Hold{HoldApproval, task + " awaits your approval", text.Shell("swarm", "approve", task)}
}

// unapproved reports whether the ledger alone shows that held mail must go on waiting.
func (o *Office) unapproved(name string) bool {
	h := o.Book.Held[name]
	if h == nil || h.Why != HoldApproval || slices.Contains(h.Released, HoldApproval) {
		return false
	}
	from, err := o.Team.Member(h.From)
	return err == nil && from.Approve
}

// awaiting returns a task's held handoffs that the person has a say in, oldest first.
func (o *Office) awaiting(task string) ([]letter, error) {
	letters := o.held(func(name string) bool {
		h := o.Book.Held[name]
		return h != nil && h.Task == task && h.Why != HoldCarried
	})
	switch {
	case len(letters) > 0:
		return letters, nil
	case o.Book.Tasks[task] == nil:
		return nil, o.unknownTask(task)
	}
	return nil, refusal.Errorf("%s is not waiting for you; `swarm status` shows where it is, and `swarm cancel` ends it", task)
}

func (o *Office) approve(v Verdict) (string, error) {
	letters, err := o.awaiting(v.Task)
	if err != nil {
		return "", err
	}
	if t := o.Book.Tasks[v.Task]; v.Commit != "" && t != nil && t.Commit != v.Commit {
		return "", refusal.Errorf("%s has changed since you saw it; run `swarm approve` again", v.Task)
	}
	for _, l := range letters {
		h := o.Book.Held[l.Name()]
		o.Book.Add(journal.Event{Type: journal.Released, ID: l.Name(), Kind: h.Why, From: h.From, Task: h.Task, Commit: h.Commit})
	}
	last := letters[len(letters)-1]
	return fmt.Sprintf("Approved %s at %s; it goes to %s.", v.Task, git.Short(last.Get(handoff.Commit)), last.Get(handoff.To)), nil
}

func (o *Office) reject(v Verdict) (string, error) {
	letters, err := o.awaiting(v.Task)
	if err != nil {
		return "", err
	}
	last := letters[len(letters)-1]
	if !last.IsGit() {
		return "", o.unknownTask(v.Task)
	}
	author := last.Get(handoff.From)
	back := handoff.NewHandoff(handoff.Person, []string{author}, v.Task, last.Get(handoff.Commit)).AddRemark(v.Reason)
	back.Set(handoff.Kind, handoff.Rework).Set(handoff.Priority, handoff.Early).Set(handoff.Origin, last.TaskOrigin())
	for _, key := range append([]string{handoff.Trail}, handoff.Carried...) {
		back.Set(key, last.Get(key))
	}
	if err := o.Send(back); err != nil {
		return "", err
	}
	for _, l := range letters {
		if err := durable.Rename(l.Path, l.from.Path(handoff.Sent, l.Name())); err != nil {
			return "", err
		}
		o.drop(l.Name(), "rejected")
	}
	return fmt.Sprintf("Rejected %s; it goes back to %s.", v.Task, author), nil
}
