package desk

import (
	"fmt"
	"slices"
	"sync"

	"swarmforge/handoff"
	"swarmforge/internal/git"
)

// A task belongs to the branch that the main checkout was on when it started.

// Astray returns a function that reports whether mail must wait, because the
// member works in the main checkout and that has left the task's branch. It
// asks git at most once.
func Astray(member *handoff.Member) func(*handoff.Message) bool {
	current := sync.OnceValues(member.Repo().Branch)
	return func(m *handoff.Message) bool {
		if !member.InRoot() || !m.IsGit() || m.InPlan() || m.Get(handoff.Branch) == "" {
			return false
		}
		branch, err := current()
		return err == nil && branch != m.Get(handoff.Branch)
	}
}

// astrayError is work that was taken before the person switched branch.
type astrayError struct{ branch string }

func (e astrayError) Error() string {
	return fmt.Sprintf("the main checkout is no longer on %s", e.branch)
}

// followBranch keeps the tasks of one branch out of another's. A role's own
// worktree stacks tasks only while they come from the same branch, and the person
// has not dropped them from it; then it starts again from the handed commit,
// with what it had kept on a ref.
func (d *Desk) followBranch(w handoff.Work) error {
	if len(w.Items) == 0 || d.state.Away != nil {
		return nil
	}
	it := w.Items[0]
	branch := it.Get(handoff.Branch)
	switch {
	case Astray(d.Me)(it.Message):
		return astrayError{branch}
	case branch == "" || d.inMainCheckout() || d.box().Shared:
		return nil
	case d.state.Branch != "" && d.state.Branch != branch, d.outdated(branch, it.Get(handoff.Commit)):
		head, err := d.cleanHead()
		if err == nil {
			err = d.keep(head)
		}
		if err == nil {
			err = d.moveTo(it.Get(handoff.Commit))
		}
		if err != nil {
			return err
		}
		d.state.markAt(it.Get(handoff.Commit))
	}
	d.state.Branch = branch
	return d.save()
}

// outdated reports whether all that the checkout has was once on a branch, which
// has been rewritten since, and not after the handed commit was made.
func (d *Desk) outdated(branch, handed string) bool {
	head, _ := d.repo().Log(atMost(1), "HEAD", "--not", handed) // if git cannot tell, the tasks stack
	if len(head) == 0 {
		return false
	}
	dropped, _ := d.repo().Dropped(branch, head[0])
	return slices.Contains(dropped, head[0].Hash) && !slices.Contains(dropped, handed)
}

// cleanHead returns HEAD, if the checkout holds nothing beside it.
func (d *Desk) cleanHead() (string, error) {
	status, err := d.status()
	switch {
	case err != nil:
		return "", err
	case status.Rebasing:
		return "", git.ErrRebasing
	case len(status.Conflicted) > 0:
		return "", &git.Conflict{Files: status.Conflicted}
	case len(status.Paths()) > 0:
		return "", &git.Blocked{Files: status.Paths()}
	}
	return status.Head, nil
}

// moveTo points the role's branch at a commit.
func (d *Desk) moveTo(commit string) error {
	err := d.repo().MoveTo(commit)
	if d.holds = nil; err == nil {
		d.holds = []string{commit}
	}
	return err
}

// keep puts a commit that the role's branch is about to leave on a ref.
func (d *Desk) keep(commit string) error {
	return d.repo().SetRef("refs/swarm/kept/"+git.RefPart(d.Me.Name)+"/"+git.Short(commit), commit)
}
