package desk

import (
	"cmp"
	"errors"
	"os"

	"swarmforge/handoff"
	"swarmforge/internal/git"
	"swarmforge/internal/refusal"
)

// A plan's tasks do not stack. For each, the role's branch leaves on a detour
// to the task's commit, and it comes back before any other work. While it is
// away, the home ref holds where it was.

// detour is the state of a branch that is away.
type detour struct {
	// For names the item that it is on. It is empty while the branch moves.
	For string `json:"for,omitempty"`
	// Home repeats the home ref, which git gc loses if it is deleted and set
	// again while refs are being packed.
	Home string `json:"home,omitempty"`
	// Mark and Merged are the state's own, from before it left.
	Mark   string   `json:"mark,omitempty"`
	Merged []string `json:"merged,omitempty"`
}

func (d *Desk) homeRef() string { return "refs/swarm/home/" + git.RefPart(d.Me.Name) }

// destination returns the commit to which w takes the branch, or "" for home.
func destination(w handoff.Work) string {
	if len(w.Items) == 0 {
		return ""
	}
	it := w.Items[0]
	switch {
	case git.IsHash(it.Get(handoff.Checkout)):
		return it.Get(handoff.Checkout)
	case it.InPlan():
		return it.Get(handoff.Commit)
	}
	return ""
}

// position puts the branch where w is to be done. Doing so again changes nothing.
func (d *Desk) position(w handoff.Work) error {
	to := destination(w)
	switch away := d.state.Away; {
	case d.inMainCheckout() || d.box().Shared:
		return nil
	case to != "" && away != nil && away.For == w.Items[0].Name():
		return nil
	case to == "" && away == nil:
		// The desk's state is lost with its worktree, but the home ref is not.
		if _, err := os.Stat(d.Team.Project.State(handoff.PlansDir)); err != nil {
			return nil
		}
	}
	home, err := d.repo().Tip(d.homeRef())
	if err != nil || to == "" && home == "" && d.state.Away == nil {
		return err
	}
	if home == "" && d.state.Away != nil {
		home = d.state.Away.Home
	}
	if err := d.leave(home, to != ""); err != nil {
		return err
	}
	if to == "" {
		return d.comeHome(home)
	}
	if err := d.moveTo(to); err != nil {
		return err
	}
	// What lies beyond the handed commit is an earlier attempt, to be judged with this one.
	d.state.markAt(cmp.Or(w.Items[0].Get(handoff.Commit), to))
	d.state.Away.For = w.Items[0].Name()
	return d.save()
}

// leave makes sure that moving the branch loses nothing.
func (d *Desk) leave(home string, outward bool) error {
	head, err := d.cleanHead()
	switch {
	case err != nil, head == home:
	case home == "" && outward:
		err = d.repo().SetRef(d.homeRef(), head)
	case home != "" && (head != d.state.Mark || d.state.Away == nil): // it was not handed on
		err = d.keep(head)
	}
	if err != nil {
		return err
	}
	switch {
	case d.state.Away != nil:
		d.state.Away.For = ""
	case home == "" || home == head:
		d.state.Away = &detour{Home: head, Mark: d.state.Mark, Merged: d.state.Merged}
	default:
		d.state.Away = &detour{Home: home, Mark: home}
	}
	return d.save()
}

func (d *Desk) comeHome(home string) error {
	if home != "" {
		if err := d.moveTo(home); err != nil {
			return err
		}
		if err := d.repo().Run("update-ref", "-d", d.homeRef()); err != nil {
			return err
		}
	}
	d.state.Mark, d.state.Merged = d.state.Away.Mark, d.state.Away.Merged
	d.state.Away = nil
	return d.save()
}

// inPlace is position for a command, which explains what is in the way.
func (d *Desk) inPlace(w handoff.Work) error {
	err := d.position(w)
	_, conflict := errors.AsType[*git.Conflict](err)
	if _, blocked := errors.AsType[*git.Blocked](err); blocked || conflict {
		return refusal.Errorf("BLOCKED: this branch must move to other work, but: %w\nCommit that (it is kept on a ref), then run `swarm next`.", err)
	}
	return err
}

// Attempt returns the commit that a member has reached on a plan's item, or ""
// if it has not begun.
func Attempt(m *handoff.Member, item string) (string, error) {
	s, err := readState(m.Mailbox)
	if err != nil || s.Away == nil || s.Away.For != item {
		return "", err
	}
	return m.Repo().Head()
}
