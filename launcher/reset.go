package launcher

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"swarmforge/internal/durable"
	"swarmforge/internal/project"
)

// Reset starts a stopped swarm's state afresh, and returns the folder that keeps
// the old one, with the mailbox of each worktree. It reads none of that state, so
// it works however damaged that is. Files and branches are not touched.
func Reset(p project.Project, now time.Time) (aside string, err error) {
	release, err := lockState(p)
	if err != nil {
		return "", err
	}
	defer release()
	if err := checkStopped(p); err != nil {
		return "", err
	}
	aside = p.State() + "-" + now.UTC().Format(stamp)
	if err := durable.Rename(p.State(), aside); err != nil {
		return "", err
	}
	failures := p.MakeState()
	worktrees, _ := os.ReadDir(p.Worktree("")) // there may be none
	for _, w := range worktrees {
		dir, kept := p.Worktree(w.Name()), filepath.Join(aside, "worktrees", w.Name())
		if box := mailboxIn(dir).Dir; exists(box) && !(project.Project{Root: dir}).Started() {
			failures = errors.Join(failures, os.MkdirAll(filepath.Dir(kept), 0o700), durable.Rename(box, kept))
		}
	}
	return aside, failures
}
