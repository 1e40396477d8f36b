package launcher

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"swarmforge/constitution"
)

// Branch returns the branch of the worktree with that name.
func Branch(worktree string) string { return "swarmforge-" + worktree }

// prepareWorktrees creates and furnishes the worktrees that are missing.
func (l *launch) prepareWorktrees() error {
	var branches []string
	included, err := l.includedFiles()
	if err != nil {
		return err
	}
	// git cannot add two worktrees at once, but they can be furnished meanwhile.
	var furnishing errgroup.Group
	furnishing.SetLimit(runtime.NumCPU() + 1)
	for _, r := range l.config.Roles {
		if r.InRoot() {
			continue
		}
		if !exists(filepath.Join(l.dir(r), ".git")) {
			if branches == nil {
				branches, err = l.branches()
			}
			if err == nil {
				err = l.addWorktree(r, slices.Contains(branches, Branch(r.Worktree)))
			}
		} else {
			err = l.reconnect(r)
		}
		if err != nil {
			break
		}
		furnishing.Go(func() error { return l.furnish(r, included) })
	}
	if failure := furnishing.Wait(); err == nil {
		err = failure
	}
	return err
}

func (l *launch) branches() ([]string, error) {
	out, err := l.repo.Output("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads/"+Branch("*"))
	return strings.Split(out, "\n"), err
}

// addWorktree adds a role's worktree. A branch that exists keeps its commits.
func (l *launch) addWorktree(r constitution.Role, hasBranch bool) error {
	dir, branch := l.dir(r), Branch(r.Worktree)
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is in the way of the worktree of %s; move it elsewhere", dir, r.Name)
	}
	args := []string{"worktree", "add", "--quiet", "-b", branch, dir, l.repo.head}
	if hasBranch {
		_ = os.Remove(dir)
		_ = l.repo.Run("worktree", "remove", "--force", dir) // only git's record of it is left, if that
		args = []string{"worktree", "add", "--quiet", dir, branch}
	}
	if err := l.repo.Run(args...); err != nil {
		return fmt.Errorf("create the worktree of %s: %w", r.Name, err)
	}
	return nil
}

// reconnect repairs a worktree of a project that was moved or copied.
func (l *launch) reconnect(r constitution.Role) error {
	ours := func() bool { return strings.HasPrefix(l.worktreeGitDir(r), l.repo.commonDir+"/") }
	if ours() {
		return nil
	}
	if !exists(l.worktreeGitDir(r)) {
		_ = l.repo.Run("worktree", "repair", l.dir(r)) // judged by its result
	}
	if !ours() {
		return fmt.Errorf("%s is not a worktree of this repository; move it elsewhere", l.dir(r))
	}
	return nil
}

// worktreeGitDir returns the git folder of a role's checkout.
func (l *launch) worktreeGitDir(r constitution.Role) string {
	if r.InRoot() {
		return l.repo.ownDir
	}
	link, _ := os.ReadFile(filepath.Join(l.dir(r), ".git"))
	dir := strings.TrimSuffix(strings.TrimPrefix(string(link), "gitdir: "), "\n")
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(l.dir(r), dir)
	}
	return dir
}
