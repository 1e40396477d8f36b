package git

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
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
		err = r.updateSubmodules(append([]string{"--checkout", "--"}, behind...)...)
	}
	return cmp.Or(failure, err)
}

// InitSubmodules checks out every submodule, at any depth.
func (r Repo) InitSubmodules() error { return r.updateSubmodules("--init") }

// updateSubmodules moves submodules to their recorded commits, and fetches from
// their remotes only as a last resort. Each try may get one level deeper.
func (r Repo) updateSubmodules(args ...string) error {
	update := []string{"--literal-pathspecs", "submodule", "update", "--recursive"}
	for r.Run(slices.Concat(update, []string{"--no-fetch"}, args)...) != nil {
		if !r.borrowCommits() {
			return r.Run(append(update, args...)...)
		}
	}
	return nil
}

// borrowCommits fetches the recorded commits that submodules lack from the
// repository's other checkouts, and reports whether it got any. Each checkout
// has clones of its own, and what an agent commits in one is on no remote.
func (r Repo) borrowCommits() (got bool) {
	// What fails here is left to the remote.
	const script = `git cat-file -e "$sha1" || printf '%s %s\0' "$sha1" "$displaypath"`
	lacking, _ := r.Paths("submodule", "foreach", "--quiet", "--recursive", script)
	checkouts, _ := r.Paths("worktree", "list", "--porcelain", "-z")
	for _, record := range lacking {
		commit, path, _ := strings.Cut(record, " ")
		clone := Repo{Dir: filepath.Join(r.Dir, path)}
		got = slices.ContainsFunc(checkouts, func(line string) bool {
			dir, ok := strings.CutPrefix(line, "worktree ")
			return ok && clone.Run("-c", "protocol.version=2", // the first that serves a commit by its hash
				"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", filepath.Join(dir, path), commit) == nil
		}) || got
	}
	return got
}
