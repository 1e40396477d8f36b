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
		err = d.merge(sender, commit)
		if err == nil {
			err = d.undoCancelled()
		}
		_, conflict := errors.AsType[*git.Conflict](err)
		_, blocked := errors.AsType[*git.Blocked](err)
		switch {
		case conflict:
			return refusal.Errorf("CONFLICT: %w\nResolve it and commit.", err)
		case blocked:
			return refusal.Errorf("BLOCKED: %w\nCommit them if they are yours, then run this again.", err)
		case err == nil:
			d.say("MERGED: %s", git.Short(commit))
		}
		return err
	})
}

// mergeAll merges the commits of work, less those of cancelled tasks.
func (d *Desk) mergeAll(w handoff.Work) error {
	if !w.Items[0].IsGit() {
		return nil
	}
	d.state.Stuck = Obstacle{}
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
	return d.undoCancelled()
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
	return d.repo().Merge(commit, fmt.Sprintf("Merge %s from %s", git.Short(commit), sender))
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

// changedFiles lists what the senders of work changed, so that the agent need
// not search for it.
func (d *Desk) changedFiles(w handoff.Work) []string {
	args := []string{"show", "--format=", "--name-only", "--no-renames", "--no-show-signature", "-z"}
	n := len(args)
	for _, it := range w.Items {
		args = append(args, it.List(handoff.Commits)...)
	}
	if len(args) == n {
		return nil
	}
	files, _ := d.repo().Paths(append(args, "--")...) // a hint is not worth a failure
	slices.Sort(files)
	return slices.Compact(files)
}
