package desk

import (
	"fmt"
	"slices"
	"strings"

	"swarmforge/handoff"
	"swarmforge/internal/git"
	"swarmforge/internal/refusal"
)

// maxOwn is the most commits that one handoff may hold as a role's own.
const maxOwn = 1000

func atMost(commits int) string { return fmt.Sprint("--max-count=", commits) }

// Byline returns the line that ends each of a role's commit messages.
func Byline(role string) string { return "By " + role + "." }

// own returns the commits up to tip that the role itself has made since it last
// handed work on, oldest first.
func (d *Desk) own(tip string, w handoff.Work) ([]git.Commit, error) {
	others := slices.Clone(d.state.Merged)
	for _, it := range w.Items {
		if it.IsGit() {
			others = append(others, it.Get(handoff.Commit))
		}
		if it.InPlan() {
			others = append(others, handoff.PlanRef(it.Get(handoff.Plan)))
		}
	}
	if d.state.Mark != "" {
		others = append(others, d.state.Mark)
	}
	if !d.inMainCheckout() {
		others = append(others, "main-worktree/HEAD")
	}
	limit := maxOwn + 1
	if len(others) == 0 { // nothing tells where the role's work began
		limit = 1
	}
	line := append([]string{atMost(limit), "--first-parent", tip, "--not"}, others...)
	commits, err := d.repo().Log(line...)
	if err == nil {
		commits, err = d.lessBorrowed(commits, line)
	}
	if err == nil {
		commits, err = d.withSideBranches(commits, others, w)
	}
	if err == nil {
		commits, err = d.lessPulled(commits, others)
	}
	slices.Reverse(commits)
	commits = slices.DeleteFunc(commits, func(c git.Commit) bool {
		return strings.HasPrefix(c.Message, revertSubject) || !inPlan(w) && !d.signed(c) && d.signedByAnother(c)
	})
	if d.inMainCheckout() && (d.Bylined || slices.ContainsFunc(nonMerges(commits), d.signed)) {
		commits = slices.DeleteFunc(commits, func(c git.Commit) bool { return !d.signed(c) })
	}
	if err != nil {
		return nil, err
	}
	return d.lessCopies(commits, tip)
}

// checkCount refuses more commits than own returns, since the older ones would pass unseen.
func checkCount(own []git.Commit) error {
	if len(own) > maxOwn {
		return refusal.Errorf("more than %d commits are too many to check; squash yours, or `swarm ask` the person if they are not yours", maxOwn)
	}
	return nil
}

// lessBorrowed drops, from the commits that git log selects with line, those with
// no byline that another branch has too. A fast-forward or a rebase onto that
// branch has put them in the role's line.
func (d *Desk) lessBorrowed(commits []git.Commit, line []string) ([]git.Commit, error) {
	nobodys := func(c git.Commit) bool { return !d.signed(c) && !d.signedByAnother(c) }
	if !d.Bylined || d.inMainCheckout() || !slices.ContainsFunc(nonMerges(commits), nobodys) {
		return commits, nil
	}
	branch, err := d.repo().Branch()
	if err != nil {
		return nil, err
	}
	onlyHere, err := d.repo().Log(append(line, "--exclude="+branch, "--branches", "--exclude=*/"+branch, "--remotes")...)
	kept := hashes(onlyHere)
	return slices.DeleteFunc(commits, func(c git.Commit) bool { return nobodys(c) && !slices.Contains(kept, c.Hash) }), err
}

// makesCommit matches the reflog's entry for a commit that was made, and not only moved to.
const makesCommit = `^(commit|cherry-pick|revert)|^(rebase|pull).* \((pick|continue|reword|edit|squash|fixup)\): `

// lessPulled drops the commits that a remote has and that were not made in this
// checkout. Another clone's swarm signs with the same bylines.
func (d *Desk) lessPulled(commits []git.Commit, others []string) ([]git.Commit, error) {
	if !slices.ContainsFunc(commits, d.signed) {
		return commits, nil
	}
	unpushed, err := d.repo().Log(slices.Concat(hashes(commits), []string{"--not", "--remotes"}, others)...)
	here := hashes(unpushed)
	pulled := func(c git.Commit) bool { return d.signed(c) && !slices.Contains(here, c.Hash) }
	if err != nil || !slices.ContainsFunc(commits, pulled) {
		return commits, err
	}
	made, err := d.repo().Log(atMost(maxOwn+1), "--walk-reflogs", "--extended-regexp", "--grep-reflog="+makesCommit, "HEAD")
	here = append(here, hashes(made)...)
	return slices.DeleteFunc(commits, pulled), err
}

// withSideBranches adds, after each merge in a line of commits, those with the
// role's byline that it brought in and that no other task has. The rest of a
// merged branch may be anyone's, and so may what the person merges in the main checkout.
func (d *Desk) withSideBranches(line []git.Commit, others []string, w handoff.Work) ([]git.Commit, error) {
	var all []git.Commit
	for _, c := range line {
		if all = append(all, c); !c.IsMerge() || slices.Contains(others, c.Parents[1]) || d.inMainCheckout() && !d.signed(c) {
			continue
		}
		signed := []string{atMost(maxOwn + 1), "--topo-order", "--fixed-strings", "--grep", Byline(d.Me.Name)}
		broughtIn := slices.Concat(signed, c.Parents[1:], []string{"--not", c.Parents[0]}, others)
		side, err := d.repo().Log(broughtIn...)
		if len(side) > 0 { // seldom, and only then must git read the ref of every task there has been
			side, err = d.repo().Log(append(broughtIn, otherTasks(w)...)...)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, side...)
	}
	return all, nil
}

// otherTasks names, for git log, the commits of every task but those of w.
func otherTasks(w handoff.Work) (args []string) {
	for _, task := range w.Tasks() {
		args = append(args, "--exclude="+handoff.TaskRef(task))
	}
	return append(args, "--glob="+handoff.TaskRefs+"*")
}

// nonMerges leaves out the merges.
func nonMerges(commits []git.Commit) []git.Commit {
	return slices.DeleteFunc(slices.Clone(commits), func(c git.Commit) bool { return c.IsMerge() })
}

func hashes(commits []git.Commit) []string {
	all := make([]string, len(commits))
	for i, c := range commits {
		all[i] = c.Hash
	}
	return all
}

// committed reports whether the agent itself made some of its own commits, as
// opposed to the person who shares its checkout.
func (d *Desk) committed(own []git.Commit) bool {
	if d.inMainCheckout() && (d.Bylined || d.state.Mark == "") {
		return slices.ContainsFunc(nonMerges(own), d.signed)
	}
	return len(nonMerges(own)) > 0
}

func (d *Desk) signed(c git.Commit) bool { return strings.Contains(c.Message, "\n"+Byline(d.Me.Name)) }

func (d *Desk) signedByAnother(c git.Commit) bool {
	return slices.ContainsFunc(d.Team.Members, func(m *handoff.Member) bool {
		return strings.HasSuffix(c.Message, "\n"+Byline(m.Name))
	})
}

// markAt notes that everything up to commit is accounted for.
func (s *state) markAt(commit string) { s.Mark, s.Merged = commit, nil }
