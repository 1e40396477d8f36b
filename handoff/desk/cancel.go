package desk

import (
	"fmt"
	"slices"

	"swarmforge/handoff"
	"swarmforge/internal/git"
	"swarmforge/internal/refusal"
)

const revertSubject = "Revert cancelled task "

// Tidy reverts the commits of cancelled tasks in the checkout of a role that is
// not working. A working role does so itself, at its next command.
func (d *Desk) Tidy() error {
	if Working(d.box()) {
		return nil
	}
	return d.sit(func() error {
		w, err := d.current()
		if err != nil || len(w.Items) > 0 {
			return err
		}
		return d.tidy()
	})
}

// tidy is undoCancelled for a role with nothing in process.
func (d *Desk) tidy() error {
	d.state.Stuck = Obstacle{}
	if err := d.undoCancelled(); err != nil {
		return d.mergeFailure(handoff.Work{}, fmt.Errorf("reverting a cancelled task: %w", err), "`swarm next`")
	}
	return nil
}

// dropCancelled completes the items of cancelled tasks and returns the rest.
func (d *Desk) dropCancelled(w handoff.Work) (handoff.Work, error) {
	var gone handoff.Work
	rest := handoff.Work{Batch: w.Batch}
	for _, it := range w.Items {
		if d.orders.Cancels(it.Message) {
			gone.Items = append(gone.Items, it)
		} else {
			rest.Items = append(rest.Items, it)
		}
	}
	if len(gone.Items) == 0 {
		return w, nil
	}
	order := "Do no more on it, and undo what you did for it alone."
	if len(rest.Items) == 0 {
		gone.Batch, order = w.Batch, "Do no more on it."
		if err := d.abandon(gone); err != nil {
			return w, refusal.Errorf("CANCELLED: %s; its work is being reverted, but: %w\nResolve that, commit, then run `swarm next`.",
				gone.Items[0].Get(handoff.Task), err)
		}
	}
	for _, it := range gone.Items {
		d.say("CANCELLED: %s. %s", it.Get(handoff.Task), order)
	}
	_, err := d.finish(gone)
	return rest, err
}

// abandon keeps on a ref, and then reverts, what the role did for a cancelled
// task and never handed on.
func (d *Desk) abandon(w handoff.Work) error {
	task := w.Items[0].Get(handoff.Task)
	if !d.inMainCheckout() {
		status, err := d.repo().Status()
		switch {
		case err != nil:
			return err
		case len(status.Conflicted) > 0:
			return &git.Conflict{Files: status.Conflicted}
		case len(status.Paths()) > 0:
			if err := d.repo().CommitAll("Keep the unfinished work of cancelled task " + task); err != nil {
				return err
			}
		}
	}
	own, err := d.own("HEAD", w)
	if err != nil {
		return err
	}
	if d.committed(own) {
		unsent := nonMerges(own)
		if err := d.repo().SetRef(handoff.TaskRef(task), unsent[len(unsent)-1].Hash); err != nil {
			return err
		}
		if err := d.revert(task, hashes(unsent)); err != nil {
			return err
		}
	}
	if err := d.undoCancelled(); err != nil {
		return err
	}
	head, err := d.repo().Head()
	if err == nil {
		d.state.markAt(head)
	}
	return err
}

// undoCancelled reverts each cancelled commit that the checkout still carries.
func (d *Desk) undoCancelled() error {
	if len(d.state.Undone) > 0 {
		if holds, _ := d.repo().IsAncestor(d.state.UndoneAt, "HEAD"); !holds { // after a switch or a reset
			d.state.Undone = nil
		}
	}
	var undone, open []string
	for _, c := range d.orders.Cancelled {
		for _, hash := range c.Commits {
			if slices.Contains(d.state.Undone, hash) {
				undone = append(undone, hash)
			} else {
				open = append(open, hash)
			}
		}
	}
	carried, err := d.repo().Contained(open, "HEAD")
	for _, c := range slices.Backward(d.orders.Cancelled) {
		if err == nil {
			err = d.revert(c.Task, slices.DeleteFunc(slices.Clone(c.Commits), func(h string) bool { return !slices.Contains(carried, h) }))
		}
	}
	if err == nil && len(carried) > 0 {
		d.state.UndoneAt, err = d.repo().Head()
	}
	if err == nil {
		d.state.Undone = slices.Concat(undone, carried)
	}
	return err
}

// revert undoes commits, newest first. Doing so again changes nothing.
func (d *Desk) revert(task string, commits []string) error {
	subject := revertSubject + task
	for _, hash := range slices.Backward(commits) {
		inverse, err := d.repo().Inverse(hash, fmt.Sprintf("%s\n\nThis reverts commit %s.", subject, hash))
		if err == nil {
			err = d.repo().Merge(inverse, subject)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
