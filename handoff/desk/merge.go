package desk

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"swarmforge/handoff"
	"swarmforge/internal/git"
	"swarmforge/internal/refusal"
)

// Merge merges a commit on its own, as merge_and_process does.
func (d *Desk) Merge(sender, rev string) error {
	return d.sit(func() error {
		commit, err := d.repo().Resolve(rev)
		if err != nil {
			return refusal.Errorf("%w; copy the commit from the handoff's payload", err)
		}
		w, _ := d.current() // a merge needs no item, and the other helpers report a muddled inbox
		err = d.followBranch(w)
		if err == nil {
			err = d.merge(sender, commit)
		}
		if err == nil {
			err = d.rejoin(w)
		}
		if err == nil {
			err = d.undoCancelled()
		}
		if err != nil {
			return d.mergeFailure(w, err, "this again")
		}
		d.say("MERGED: %s", git.Short(commit))
		return nil
	})
}

// mergeAll merges the commits of work, less those of cancelled tasks.
func (d *Desk) mergeAll(w handoff.Work) error {
	if !w.Items[0].IsGit() {
		return nil
	}
	d.state.Stuck = Obstacle{}
	if err := d.followBranch(w); err != nil {
		return err
	}
	var merged []string
	for _, it := range w.Items {
		commit, err := d.handed(it)
		if err != nil {
			return err
		}
		if slices.Contains(merged, commit) {
			continue
		}
		if err := d.merge(it.Get(handoff.From), commit); err != nil {
			return err
		}
		merged = append(merged, commit)
	}
	if err := d.rejoin(w); err != nil {
		return err
	}
	return d.undoCancelled()
}

// rejoin merges what was kept from work's tasks while they were in the main checkout.
func (d *Desk) rejoin(w handoff.Work) error {
	for _, it := range w.Items {
		if commit := d.unmerged(it); commit != "" {
			if err := d.merge(it.Get(handoff.From), commit); err != nil {
				return err
			}
		}
	}
	return nil
}

// unmerged returns the commit that is to be merged beside an item's own, or "".
func (d *Desk) unmerged(it handoff.Item) string {
	if commit := it.Get(handoff.Unmerged); git.IsHash(commit) && (!d.inMainCheckout() || it.Get(handoff.Kind) == handoff.Final) {
		return commit
	}
	return ""
}

// handed returns the full hash of an item's commit.
func (d *Desk) handed(it handoff.Item) (string, error) {
	if commit := it.Get(handoff.Commit); len(commit) >= 40 {
		return commit, nil
	}
	return d.repo().Resolve(it.Get(handoff.Commit))
}

func (d *Desk) merge(sender, commit string) error {
	// Noted first, so that no crash makes these commits pass as the role's own.
	if !slices.Contains(d.state.Merged, commit) {
		d.state.Merged = append(d.state.Merged, commit)
		if len(d.state.Merged) > maxMerged {
			if err := d.pruneMerged(); err != nil {
				return err
			}
		}
		if err := d.save(); err != nil {
			return err
		}
	}
	if slices.Contains(d.holds, commit) {
		return nil
	}
	repo, message := d.repo(), fmt.Sprintf("Merge %s from %s", git.Short(commit), sender)
	if !d.Bylined {
		return repo.Merge(commit, message)
	}
	signed := message + "\n\n" + Byline(d.Me.Name)
	repo.Env = append(repo.Env, d.OwnHooks)
	err := repo.Merge(commit, signed)
	if _, open := errors.AsType[*git.Conflict](err); open { // it may be the person who concludes it
		return errors.Join(err, repo.RewordMerge(signed, message))
	}
	return err
}

// maxMerged bounds what a role that only ever merges has to remember.
const maxMerged = 64

func (d *Desk) pruneMerged() error {
	tips, err := d.repo().Output(append([]string{"merge-base", "--independent"}, d.state.Merged...)...)
	if err == nil {
		d.state.Merged = strings.Fields(tips)
	}
	return err
}

// mergeFailure says who must act on a merge that did not go through, and that
// the agent is then to run retry.
func (d *Desk) mergeFailure(w handoff.Work, err error, retry string) error {
	var label, task string
	if len(w.Items) > 0 {
		if task = w.Items[0].Get(handoff.Task); w.Items[0].MergeOnly() {
			label = "MERGE_ONLY: " + task + "\n"
		}
	}
	conflict, isConflict := errors.AsType[*git.Conflict](err)
	_, isBlocked := errors.AsType[*git.Blocked](err)
	stuck := Obstacle{task, "cannot merge: " + err.Error(), "swarm wake " + d.Me.Name}
	then := "Leave it and end your turn; the person is told."
	switch {
	case git.IsLocked(err): // that passes: its owner ends, or the daemon finds it abandoned
		return refusal.Errorf("%sBUSY: another git holds a lock.\nRun %s once more. If it is still busy, end your turn; you will be woken.", label, retry)
	case errors.Is(err, git.ErrRebasing) && !d.inMainCheckout():
		return refusal.Errorf("%sBLOCKED: %w\nDo that, then run %s.", label, err, retry)
	case errors.Is(err, git.ErrRebasing):
		stuck.Text = "waits in the main checkout: " + err.Error()
		then = "If it is not yours, leave it and end your turn; the person is told. Once it has ended, run " + retry + "."
	case isConflict && (!d.inMainCheckout() || slices.Contains(d.state.Merged, conflict.With)):
		return refusal.Errorf("%sCONFLICT: %w\nResolve it, commit, then run %s.", label, err, retry)
	case isConflict:
		stuck.Text = "a merge is open in the main checkout, where " + err.Error() + "; resolve and commit it"
	case isBlocked && !d.inMainCheckout():
		return refusal.Errorf("%sBLOCKED: %w\nCommit them, then run %s.", label, err, retry)
	case isBlocked:
		stuck.Text += "; commit or move them"
		then = "If they are yours, commit them and run " + retry + ". If not, leave them and end your turn; the person is told."
	}
	d.state.Stuck = stuck
	return refusal.Errorf("%sBLOCKED: %w\n%s", label, err, then)
}
