package launcher

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"swarmforge/internal/lock"
	"swarmforge/internal/proc"
	"swarmforge/internal/project"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
	"swarmforge/launcher/agent"
	"swarmforge/launcher/daemon"
)

// Cleaning says how far Clean may go.
type Cleaning struct {
	// Confirm has it act; otherwise it only tells what it would do.
	Confirm bool
	// Force has it save work to a ref, where it would otherwise refuse.
	Force bool
}

// Clean removes the roles' worktrees and their branches: all of them, or none.
// The state folder, with the journal and the token counts, stays.
func Clean(p project.Project, c Cleaning, out io.Writer, now time.Time) error {
	release, err := lockState(p)
	if err != nil {
		return err
	}
	defer release()
	all, err := surveyWorktrees(p)
	if err != nil {
		return err
	}
	for _, w := range all {
		fmt.Fprint(out, text.Plain(w.String()))
	}
	if err := errors.Join(checkStopped(p), c.objection(all)); err != nil {
		return err
	}
	switch {
	case len(all) == 0:
		fmt.Fprintln(out, "There are no worktrees to remove.")
	case !c.Confirm:
		fmt.Fprintln(out, "This was a dry run. Add --confirm to remove these worktrees and their branches.")
	default:
		return c.remove(all, out, now)
	}
	return nil
}

func (c Cleaning) objection(all []*worktree) error {
	switch {
	case slices.ContainsFunc(all, func(w *worktree) bool { return len(w.repositories) > 0 }):
		return refusal.Errorf("nothing was removed: no ref can hold another repository's work; push, move or delete what is listed")
	case !c.Force && slices.ContainsFunc(all, (*worktree).holdsWork):
		return refusal.Errorf("nothing was removed: that work would be lost; finish it, or run `swarm clean --force --confirm` to save it to a ref first")
	}
	return nil
}

func (c Cleaning) remove(all []*worktree, out io.Writer, now time.Time) error {
	for _, w := range all {
		if c.Force {
			ref, err := w.save(now)
			if err != nil {
				return fmt.Errorf("save %s, which is not removed: %w", w.shortDir(), err)
			}
			fmt.Fprintf(out, "Saved %s, with its ignored files and mail. Restore it with\n  %s\n", text.Line(w.shortDir()), text.Plain(w.restoring(ref)))
		}
		// Forced, since git refuses ignored repositories and all submodules.
		if err := w.main.Run("worktree", "remove", "--force", w.Dir); err != nil {
			return err
		}
		if err := w.main.Run("branch", "--delete", "--force", Branch(w.name)); err != nil {
			return err
		}
		fmt.Fprintf(out, "Removed %s.\n", text.Line(w.shortDir()))
		_ = os.Remove(filepath.Dir(w.Dir)) // once it is empty
	}
	return nil
}

// lockState keeps starts away from a project in which a swarm has run.
func lockState(p project.Project) (release func(), err error) {
	if !exists(p.State()) {
		return nil, fmt.Errorf("%w in %s; name the project's folder", project.ErrNoSwarm, p.Root)
	}
	return lock.Take(launchLock(p))
}

// checkStopped refuses while anything may still write to a worktree or a mailbox.
func checkStopped(p project.Project) error {
	var live []string
	if len(proc.Family(nil, agent.Marks(p.Root, "")...)) > 0 {
		rows, _ := p.Roles() // only to name them
		for _, r := range rows {
			if len(proc.Family(nil, agent.Marks(p.Root, r.Role)...)) > 0 {
				live = append(live, r.Role)
			}
		}
		return refusal.Errorf("agents are running (%s); stop them with `close-swarm`", cmp.Or(text.List(live, 12), "of roles that are gone"))
	}
	if daemon.Running(p) {
		return refusal.Errorf("the swarm is running; stop it with `close-swarm`")
	}
	return CheckAlone(p)
}
