package desk

import (
	"slices"

	"swarmforge/internal/git"
)

// A rebase or an amend gives new hashes to commits that were handed on, or have
// landed. They must not pass for the work of the next task.

// rewritten returns the hashes of those of own, oldest first, that stand in for
// a commit from before the mark. One that came back as rework is this task's.
func (d *Desk) rewritten(own []git.Commit) ([]string, error) {
	if d.state.Mark == "" || len(own) == 0 || slices.Contains(own[0].Parents, d.state.Mark) {
		return nil, nil
	}
	old, err := d.repo().Log(append([]string{atMost(maxOwn), d.state.Mark, "--not"}, own[0].Parents...)...)
	old = slices.DeleteFunc(old, func(o git.Commit) bool { return slices.Contains(d.state.Merged, o.Hash) })
	return hashes(slices.DeleteFunc(nonMerges(own), func(c git.Commit) bool {
		return !slices.ContainsFunc(old, func(o git.Commit) bool { return o.Authored == c.Authored && o.Subject() == c.Subject() })
	})), err
}

// lessCopies drops the rewritten commits that change just what they did before.
// The others stay, for the gates to see.
func (d *Desk) lessCopies(own []git.Commit, tip string) ([]git.Commit, error) {
	rewritten, err := d.rewritten(own)
	if len(rewritten) == 0 {
		return own, err
	}
	copies, err := d.repo().Copies(d.state.Mark, tip)
	return slices.DeleteFunc(own, func(c git.Commit) bool { return slices.Contains(rewritten, c.Hash) && slices.Contains(copies, c.Hash) }), err
}
