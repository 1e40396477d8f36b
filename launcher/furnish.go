package launcher

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"swarmforge/constitution"
	"swarmforge/internal/git"
	"swarmforge/internal/pathrule"
	"swarmforge/internal/project"
	"swarmforge/internal/run"
	"swarmforge/internal/text"
)

const (
	includeFile    = ".worktreeinclude"
	maxIncludeSize = 1 << 20
	setupTimeout   = 30 * time.Minute
)

// includedFiles returns the files that git ignores and .worktreeinclude names.
func (l *launch) includedFiles() ([]string, error) {
	content, err := text.ReadFile(filepath.Join(l.project.Root, includeFile), maxIncludeSize)
	if os.IsNotExist(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	rules := pathrule.New(strings.Split(content, "\n")...)
	ignored, err := l.repo.Paths("ls-files", "-z", "--others", "--ignored", "--exclude-standard",
		"--", ":!"+project.WorktreesName, ":!"+project.StateName+"*")
	return slices.DeleteFunc(ignored, func(path string) bool { return strings.HasSuffix(path, "/") || !rules.Match(path) }), err
}

// furnished names the file that says a worktree is ready for work.
func (l *launch) furnished(r constitution.Role) string {
	return filepath.Join(l.dir(r), project.StateName, "furnished")
}

// furnish gives a new worktree what a checkout alone does not. After a failure
// the next start tries again.
func (l *launch) furnish(r constitution.Role, included func() ([]string, error)) error {
	dir := l.dir(r)
	if exists(l.furnished(r)) {
		return nil
	}
	if err := project.Shelter(filepath.Join(dir, project.StateName)); err != nil {
		return err
	}
	paths, err := included()
	if err != nil {
		return err
	}
	for _, path := range paths {
		if err := copyNew(filepath.Join(l.project.Root, path), filepath.Join(dir, path)); err != nil {
			return fmt.Errorf("%s: copy %s to %s: %w", includeFile, path, r.Name, err)
		}
	}
	if err := (git.Repo{Dir: dir}).InitSubmodules(); err != nil {
		return fmt.Errorf("check out the submodules of %s: %w", r.Name, err)
	}
	if setup := l.config.Worktree.Setup; setup != "" {
		l.tell("Setting up the worktree of %s: %s", r.Name, setup)
		var out strings.Builder
		err := run.Cmd{Args: []string{"sh", "-c", setup}, Dir: dir, Stdout: &out, Stderr: &out, Timeout: setupTimeout}.Run()
		if lines := strings.Split(strings.TrimSpace(out.String()), "\n"); err != nil {
			return fmt.Errorf("setup `%s` failed in the worktree of %s (%w); repair it and run swarm again. Its last output:\n%s",
				setup, r.Name, errors.Unwrap(err), strings.Join(lines[max(len(lines)-20, 0):], "\n"))
		}
	}
	return os.WriteFile(l.furnished(r), nil, 0o600)
}

// copyNew copies a file or a symlink, unless something is at its destination.
func copyNew(from, to string) error {
	info, err := os.Lstat(from)
	if err != nil || exists(to) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	if target, err := os.Readlink(from); err == nil {
		return os.Symlink(target, to)
	}
	src, err := os.Open(from)
	if err != nil {
		return err
	}
	defer src.Close()
	dst, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(dst, src)
	if err = errors.Join(err, dst.Close(), os.Chtimes(to, info.ModTime(), info.ModTime())); err != nil {
		return errors.Join(err, os.Remove(to))
	}
	return nil
}
