package desk

import (
	"slices"
	"strings"

	"swarmforge/handoff"
	"swarmforge/internal/git"
	"swarmforge/internal/pathrule"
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

// checkCommitted refuses to hand on a commit that lacks some of the work. It
// reports whether the checkout holds nothing beside its commit.
func (d *Desk) checkCommitted(w handoff.Work) (clean bool, err error) {
	status, err := d.status()
	switch files := status.Paths(); {
	case err != nil:
		return false, err
	case status.Rebasing:
		return false, d.mergeFailure(w, git.ErrRebasing, "this again")
	case len(status.Conflicted) > 0:
		return false, refusal.Errorf("CONFLICT: %v\nResolve it, commit, then run this again.", &git.Conflict{Files: status.Conflicted})
	case len(files) == 0:
		return true, nil
	case !d.inMainCheckout():
		return false, refusal.Errorf("uncommitted changes: %s\nDelete or ignore what does not belong, run `git add -A && git commit -m MESSAGE`, then this again.", listFiles(files))
	}
	if files := slices.DeleteFunc(status.Paths(), d.notToCommit); len(files) > 0 {
		d.say("Uncommitted, so not handed on: %s\nIf any of that is yours, commit it and run `swarm done --task NAME`.", listFiles(files))
	}
	return false, nil
}

// notToCommit reports whether a path in the main checkout is surely no work of
// the role's to commit: a plan, the swarm's settings, or a file that it may not change.
func (d *Desk) notToCommit(path string) bool {
	isFolder := strings.HasSuffix(path, "/")
	return path == "plans/" || pathrule.New("/plans/*.toml", "/swarmforge.conf", "/swarmforge.toml", "/swarmforge/").Match(path) ||
		d.Me.Owns != nil && !isFolder && !pathrule.New(d.Me.Owns...).Match(path)
}

func listFiles(files []string) string { return text.Line(text.List(files, 8)) }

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
		if commit := d.unmerged(it); commit != "" {
			commits = append(commits, commit)
		}
	}
	merged, err := d.repo().Contained(commits, "HEAD")
	if err != nil {
		return err
	}
	for _, commit := range commits {
		if slices.Contains(merged, commit) {
			continue
		}
		// Contained gives up on commits dated before their parent, as after a clock was set back.
		if has, _ := d.repo().IsAncestor(commit, "HEAD"); !has {
			return refusal.Errorf("the handed commit is not merged; run `swarm next` to merge it")
		}
	}
	d.holds = commits
	return nil
}
