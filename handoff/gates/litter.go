package gates

import (
	"slices"
	"strings"

	"swarmforge/internal/git"
)

// Litter is the sorted list of the files that the gates' commands left in a
// worktree. They are nobody's work.
type Litter []string

// Holds reports whether a path that git calls untracked is litter. A folder is
// if all of its files are.
func (l Litter) Holds(repo git.Repo, path string) bool {
	has := func(name string) bool {
		_, ok := slices.BinarySearch(l, name)
		return ok
	}
	if len(l) == 0 || !strings.HasSuffix(path, "/") {
		return has(path)
	}
	files, err := untracked(repo, path)
	return err == nil && !slices.ContainsFunc(files, func(name string) bool { return !has(name) })
}

// untracked returns the files under a path that git neither tracks nor ignores,
// sorted.
func untracked(repo git.Repo, path string) ([]string, error) {
	files, err := repo.Paths("--literal-pathspecs", "ls-files", "-z", "--others", "--exclude-standard", "--", path)
	slices.Sort(files)
	return files, err
}
