package gates

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"swarmforge/internal/git"
)

// maxBorrowed is the size of the largest ignored file that a copy gets.
const maxBorrowed = 16 << 20

// workspace is a folder whose files are exactly those of the commit.
type workspace struct {
	dir     string
	scratch string // what to remove afterwards, if dir is a copy
}

func (w workspace) remove() {
	if w.scratch != "" {
		_ = os.RemoveAll(w.scratch) // a leftover temporary folder changes no verdict
	}
}

// workspace returns the worktree if it is at the commit and clean, and
// otherwise a copy.
func (c *check) workspace() (workspace, error) {
	if c.Uncommitted || c.Clean {
		return workspace{dir: c.Dir}, nil
	}
	status, err := c.repo.Status()
	if err != nil {
		return workspace{}, err
	}
	status.Untracked = slices.DeleteFunc(status.Untracked, func(name string) bool { return c.Litter.Holds(c.repo, name) })
	if status.Head == c.set.Commit && len(status.Paths()) == 0 {
		return workspace{dir: c.Dir}, nil
	}
	return c.copyOfCommit()
}

// copyOfCommit checks the commit out in a repository of its own, so that not
// even a command that asks git for the top folder finds the person's files.
func (c *check) copyOfCommit() (w workspace, err error) {
	entries, err := c.set.All()
	if err != nil {
		return w, err
	}
	if w.scratch, err = os.MkdirTemp("", "swarm-gates-"); err != nil {
		if w.scratch, err = os.MkdirTemp(c.store.dir, "copy-"); err != nil { // a sandbox may deny the first
			return w, err
		}
	}
	w.dir = filepath.Join(w.scratch, filepath.Base(c.Dir))
	err = clone(c.Dir, w.dir, c.set.Commit)
	for name, entry := range entries {
		if entry.Submodule() && exists(filepath.Join(c.Dir, name, ".git")) {
			err = cmp.Or(err, clone(filepath.Join(c.Dir, name), filepath.Join(w.dir, name), entry.ID))
		}
	}
	if err = cmp.Or(err, c.borrowIgnored(w.dir)); err != nil {
		w.remove()
		return w, fmt.Errorf("copy the commit for the commands: %w", err)
	}
	return w, nil
}

func clone(from, to, commit string) error {
	if err := (git.Repo{Dir: from}).Run("clone", "--quiet", "--shared", "--no-checkout", "--template=", ".", to); err != nil {
		return err
	}
	return git.Repo{Dir: to}.Run("-c", "core.hooksPath="+os.DevNull, "checkout", "--quiet", "--detach", commit)
}

// borrowIgnored gives a copy what a checkout lacks and commands need: links to
// the folders of installed dependencies, and copies of single ignored files.
// Other ignored folders hold build output, which must not be shared.
func (c *check) borrowIgnored(dir string) error {
	ignored, err := c.repo.Paths("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return err
	}
	dependencies := []string{"node_modules", "vendor", ".venv", "venv", ".bundle", ".yarn", "deps", "Pods"}
	for _, name := range ignored {
		from, to := filepath.Join(c.Dir, name), filepath.Join(dir, name)
		info, err := os.Stat(from)
		switch {
		case err != nil || exists(to) || !exists(filepath.Dir(to)):
			continue
		case info.IsDir() && slices.Contains(dependencies, path.Base(name)):
			err = os.Symlink(from, to)
		case info.Mode().IsRegular() && info.Size() <= maxBorrowed:
			err = copyFile(from, to)
		}
		if err != nil && !errors.Is(err, fs.ErrPermission) {
			return err
		}
	}
	return nil
}

// copyFile keeps the mode, and the time by which git knows an index is stale.
func copyFile(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, info.Mode().Perm()), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}
