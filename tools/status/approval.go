package status

import (
	"swarmforge/handoff/ledger"
	"swarmforge/handoff/post"
	"swarmforge/internal/git"
	"swarmforge/internal/project"
)

// Subject is what the person is asked to approve.
type Subject struct {
	Commit string
	// Text shows it. It is empty if nothing by that name is held.
	Text string
}

// ForApproval returns what a held task changes.
func ForApproval(p project.Project, l *ledger.Ledger, task string) (Subject, error) {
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
