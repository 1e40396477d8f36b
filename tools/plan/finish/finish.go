// Package finish hands a finished plan's branch to the person: as a merge, or as
// a pull request.
package finish

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"swarmforge/handoff"
	"swarmforge/internal/git"
	"swarmforge/internal/project"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
	"swarmforge/tools/plan"
)

// Work is a plan of which every task has landed.
type Work struct {
	project project.Project
	repo    git.Repo
	run     *plan.Run
	view    plan.View
	tip     string
}

// Open returns a plan's work, or refuses one that is not finished.
func Open(p project.Project, r *plan.Run, v plan.View) (*Work, error) {
	if r.Closed == "" && v.Stage != plan.Finished || !r.Begun {
		return nil, refusal.Errorf("%s is %s, with %d of %d tasks landed; see `swarm plan show %[1]s`, and leave one out with `swarm plan drop %[1]s/ID`",
			v.Name, v.Stage, v.Landed, len(v.Tasks))
	}
	w := &Work{project: p, repo: git.Repo{Dir: p.Root}, run: r, view: v}
	var err error
	if w.tip, err = w.repo.Tip(handoff.PlanRef(v.Name)); err == nil && w.tip == "" {
		err = fmt.Errorf("the branch %s is gone; `swarm plan show %s` has the commit of each task", v.Branch, v.Name)
	}
	return w, err
}

// Summary says what there is, and how to take it.
func (w *Work) Summary() (string, error) {
	stat, err := w.repo.Output("diff", "--shortstat", w.run.Base, w.tip, "--")
	v := w.view
	landed := fmt.Sprintf("%s: %s landed on %s; %s. %s", v.Name, plan.Count(v.Landed, "task"), v.Branch, cmp.Or(strings.TrimSpace(stat), "no file changed"), v.Omissions())
	return fmt.Sprintf("%s\nRead it:  git diff %s %s\nMerge it: swarm plan finish %s --merge\nOr:       swarm plan finish %[4]s --pr",
		strings.TrimSpace(landed), git.Short(w.run.Base), v.Branch, v.Name), err
}

// Merge merges the work into the branch from which the plan started.
func (w *Work) Merge() (string, error) {
	branch, err := w.repo.Branch()
	if err != nil {
		return "", err
	}
	if onto := w.run.Onto; branch != onto && onto != "" {
		return "", refusal.Errorf("%s started from %s; run `%s` first, or merge %s yourself", w.view.Name, onto, text.Shell("git", "switch", onto), w.view.Branch)
	}
	err = w.repo.Merge(w.tip, fmt.Sprintf("Merge %s: %s", w.view.Branch, text.Cut(text.Line(w.view.Goal), 200)))
	if conflict, ok := errors.AsType[*git.Conflict](err); ok {
		return "", refusal.Errorf("%w\nResolve it, commit and run this again; or undo it with `git merge --abort`.", conflict)
	}
	if blocked, ok := errors.AsType[*git.Blocked](err); ok {
		return "", refusal.Errorf("%w\nNothing has changed. Commit or move them, then run this again.", blocked)
	}
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Merged %s.", w.view.Branch), nil
}
