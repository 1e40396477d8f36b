package launcher

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"swarmforge/constitution"
	"swarmforge/internal/project"
	"swarmforge/launcher/daemon"
)

// Branch returns the branch of the worktree with that name.
func Branch(worktree string) string { return "swarmforge-" + worktree }

// prepareWorktrees creates and furnishes the worktrees that are missing.
func (l *launch) prepareWorktrees() error {
	branched, included := sync.OnceValues(l.repo.worktreeNames), sync.OnceValues(l.includedFiles)
	// git cannot add two worktrees at once, but they can be furnished meanwhile.
	var furnishing errgroup.Group
	furnishing.SetLimit(runtime.NumCPU() + 1)
	for _, r := range l.config.Roles {
		if r.InRoot() {
			continue
		}
		if err := l.keepingState(r, func() error { return l.ensureWorktree(r, branched) }); err != nil {
			return errors.Join(err, furnishing.Wait())
		}
		furnishing.Go(func() error { return l.furnish(r, included) })
	}
	return furnishing.Wait()
}

// worktreeNames returns the name of each worktree that has a branch.
func (r repository) worktreeNames() ([]string, error) {
	out, err := r.Output("for-each-ref", "--format=%(refname)", "refs/heads/"+Branch("*"))
	return strings.Fields(strings.ReplaceAll(out, "refs/heads/"+Branch(""), "")), err
}

// keepingState runs add with a role's state out of git's way, if its folder holds
// nothing else. The next start finishes a move that was cut short.
func (l *launch) keepingState(r constitution.Role, add func() error) error {
	state, aside := filepath.Join(l.dir(r), project.StateName), l.project.Worktree(project.StateName+"-"+r.Worktree)
	if entries, _ := os.ReadDir(l.dir(r)); len(entries) == 1 && exists(state) {
		if err := daemon.Stop(l.project); err != nil { // it would make a new mailbox meanwhile
			return err
		}
		_ = os.Remove(l.furnished(r)) // if it is there, it speaks of the old worktree
		if err := os.Rename(state, aside); err != nil {
			return fmt.Errorf("set the mail of %s aside: %w", r.Name, err)
		}
	}
	if err := add(); err != nil || !exists(aside) {
		return err
	}
	if err := os.Rename(aside, state); err != nil {
		return fmt.Errorf("put the mail of %s back: %w; keep one of the two folders", r.Name, err)
	}
	return nil
}

// ensureWorktree adds a role's worktree if need be. A branch that exists keeps its commits.
func (l *launch) ensureWorktree(r constitution.Role, branched func() ([]string, error)) error {
	dir, branch := l.dir(r), Branch(r.Worktree)
	if exists(filepath.Join(dir, ".git")) {
		return l.reconnect(dir)
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is in the way of the worktree of %s; move it elsewhere", dir, r.Name)
	}
	names, err := branched()
	if err != nil {
		return err
	}
	args := []string{"worktree", "add", "--quiet", "-b", branch, dir, l.repo.head}
	if slices.Contains(names, r.Worktree) {
		_ = os.Remove(dir)
		_ = l.repo.Run("worktree", "remove", "--force", dir) // only git's record of it is left, if that
		args = []string{"worktree", "add", "--quiet", dir, branch}
	}
	if err := l.repo.Run(args...); err != nil {
		return fmt.Errorf("create the worktree of %s: %w", r.Name, err)
	}
	return nil
}

// reconnect repairs a worktree of a project that was moved.
func (l *launch) reconnect(dir string) error {
	if !exists(gitDirOf(dir)) {
		_ = l.repo.Run("worktree", "repair", dir) // judged by its result
	}
	if !l.repo.owns(dir) {
		return fmt.Errorf("%s is not a worktree of this repository; move it elsewhere", dir)
	}
	return nil
}

// owns reports whether dir is a worktree of this repository.
func (r repository) owns(dir string) bool {
	return strings.HasPrefix(gitDirOf(dir), r.commonDir+"/worktrees/")
}

// gitDirOf returns the git folder of a linked worktree.
func gitDirOf(worktree string) string {
	link, _ := os.ReadFile(filepath.Join(worktree, ".git")) // without it, no repository owns the result
	dir := strings.TrimSuffix(strings.TrimPrefix(string(link), "gitdir: "), "\n")
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(worktree, dir)
	}
	return dir
}
