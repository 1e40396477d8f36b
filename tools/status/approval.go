package status

import (
	"swarmforge/handoff/ledger"
	"swarmforge/handoff/post"
	"swarmforge/internal/git"
	"swarmforge/internal/project"
	"swarmforge/tools/plan"
)

// Subject is what the person is asked to approve.
type Subject struct {
	// Commit identifies it: a task's commit, or a plan's digest.
	Commit string
	// Text shows it. It is empty if nothing by that name is held.
	Text string
}

// ForApproval returns what a held task changes, or what a plan proposes.
func ForApproval(p project.Project, l *ledger.Ledger, task string) (Subject, error) {
	if r, err := plan.Load(p, task); err != nil {
		return Subject{}, err
	} else if r != nil {
		if shown, digest := r.ForApproval(); shown != "" {
			return Subject{digest, shown}, nil
		}
	}
	t, held := l.Tasks[task], false
	for _, h := range l.Held {
		held = held || h.Task == task && h.Why != post.HoldCarried
	}
	if t == nil || !held {
		return Subject{}, nil
	}
	repo := git.Repo{Dir: p.Root}
	options := []string{"--no-color", "--no-ext-diff", "--no-textconv", "--stat", "--patch"}
	diff, err := repo.Output(append(append([]string{"diff"}, options...), "HEAD..."+t.Commit, "--")...)
	if diff == "" && err == nil && len(t.Commits) > 0 { // it was committed in the main checkout
		diff, err = repo.Output(append(append(append([]string{"show"}, options...), t.Commits...), "--")...)
	}
	if diff == "" {
		diff = task + " changes nothing."
	}
	return Subject{t.Commit, diff + "\n"}, err
}
