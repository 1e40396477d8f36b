package desk

import (
	"slices"

	"swarmforge/handoff"
	"swarmforge/internal/git"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
)

// status returns the checkout's changes, less what the gates left.
func (d *Desk) status() (git.Status, error) {
	status, err := d.repo().Status()
	if d.Litter != nil {
		status.Untracked = slices.DeleteFunc(status.Untracked, d.Litter)
	}
	return status, err
}

// checkCommitted refuses to hand on a commit that lacks some of the work.
func (d *Desk) checkCommitted() error {
	status, err := d.status()
	switch files := text.Line(text.List(status.Paths(), 8)); {
	case err != nil:
		return err
	case len(status.Conflicted) > 0:
		return refusal.Errorf("CONFLICT: %v\nResolve it, commit, then run this again.", &git.Conflict{Files: status.Conflicted})
	case files == "":
	case d.inMainCheckout():
		d.say("Uncommitted, so not handed on: %s\nIf any of that is yours, commit it and run `swarm done --task NAME`.", files)
	default:
		return refusal.Errorf("uncommitted changes: %s\nRun `git add -A && git commit -m MESSAGE`, then this again.", files)
	}
	return nil
}

func (d *Desk) checkMerged(w handoff.Work) error {
	var commits []string
	for _, it := range w.Items {
		if it.IsGit() {
			commit, err := d.handed(it)
			if err != nil {
				return err
			}
			commits = append(commits, commit)
		}
	}
	merged, err := d.repo().Contained(commits, "HEAD")
	if err == nil && len(merged) < len(commits) {
		return refusal.Errorf("the handed commit is not merged; run `swarm next` to merge it")
	}
	return err
}
