package git

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
)

// withSubmodules runs change, and has the submodules follow that were at their
// recorded commits before it. git leaves them behind, and the next `git add -A`
// would then record the old commits again.
func (r Repo) withSubmodules(change func() error) error {
	if _, absent := os.Stat(filepath.Join(r.Dir, ".gitmodules")); absent != nil {
		return change()
	}
	differing := func() ([]string, error) {
		return r.Paths("diff-files", "--name-only", "-z", "--diff-filter=M", "--ignore-submodules=dirty")
	}
	before, err := differing()
	if err != nil {
		return err
	}
	failure := change() // a conflict, too, moves the others
	behind, err := differing()
	if behind = slices.DeleteFunc(behind, func(path string) bool { return slices.Contains(before, path) }); len(behind) > 0 {
		err = r.Run(append([]string{"--literal-pathspecs", "submodule", "update", "--checkout", "--recursive", "--"}, behind...)...)
	}
	return cmp.Or(failure, err)
}
