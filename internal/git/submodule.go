package git

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"swarmforge/internal/text"
)

// behindKey, in a submodule's settings, holds the commit at which a failed
// update left it. That tells it from one that somebody moved there.
const behindKey = "swarm.behind"

// level is a checkout, or a submodule of it at any depth. Each checkout has
// clones of its own, and what an agent commits in one is on no remote.
type level struct {
	Repo
	top Repo
}

// gitlink is the commit that an index records for a submodule.
type gitlink struct {
	path, commit string
	// theirs marks the incoming side of a conflict.
	theirs bool
}

// InitSubmodules checks out every submodule, at any depth.
func (r Repo) InitSubmodules() error { return level{r, r}.init() }

// withSubmodules runs change, and has the submodules follow that were at their
// recorded commits before it. git leaves them behind, and the next `git add -A`
// would then record the old commits again.
func (r Repo) withSubmodules(change func() error) error { return level{r, r}.carry(change) }

func (l level) init() error {
	links, err := l.gitlinks()
	if err != nil || len(links) == 0 {
		return err
	}
	if err := l.Run("submodule", "--quiet", "init"); err != nil {
		return err
	}
	for _, link := range links {
		if err := l.add(link); err != nil {
			return err
		}
	}
	return nil
}

func (l level) carry(change func() error) error {
	before, err := l.gitlinks()
	if err != nil {
		return err
	}
	moved, err := l.differing()
	if err != nil {
		return err
	}
	moved = slices.DeleteFunc(moved, func(path string) bool { return l.clone(path).leftBehind() })

	failure := change() // a conflict, too, moves the others
	links, unlisted := l.gitlinks()
	differing, err := l.differing()
	failure = errors.Join(failure, unlisted, err)
	for _, link := range links {
		switch clone := l.clone(link.path); {
		case link.theirs:
			failure = errors.Join(failure, l.offer(link))
		case !slices.ContainsFunc(before, func(old gitlink) bool { return old.path == link.path }):
			failure = errors.Join(failure, l.add(link))
		case slices.Contains(differing, link.path) && !slices.Contains(moved, link.path):
			failure = errors.Join(failure, clone.carry(func() error { return l.update(link, "--checkout") }))
		}
	}
	return failure
}

// add checks out a submodule that is new here, and its own.
func (l level) add(link gitlink) error {
	if err := l.update(link); err != nil {
		return err
	}
	return l.clone(link.path).init()
}

// update moves one submodule to its recorded commit. The remote is asked first,
// since another checkout's clone may be shallow.
func (l level) update(link gitlink, options ...string) error {
	clone := l.clone(link.path)
	try := func(more ...string) error {
		if files, _ := os.ReadDir(clone.Dir); len(files) == 1 && clone.has(".git") { // git cloned it, and got no further
			more = append(more, "--force")
		}
		return l.Run(slices.Concat([]string{"--literal-pathspecs", "submodule", "update"}, options, more, []string{"--", link.path})...)
	}
	err := try()
	if !clone.has(".git") {
		return err
	}
	if err != nil && clone.borrow(link.commit) {
		err = try("--no-fetch")
	}
	if err == nil {
		_ = clone.Run("config", "--unset", behindKey) // it is seldom set
		return nil
	}
	head, _ := clone.Head() // without one, it does not differ
	return errors.Join(err, clone.Run("config", behindKey, head))
}

// offer fetches the incoming side of a submodule's conflict, and says how to merge it.
func (l level) offer(link gitlink) error {
	clone := l.clone(link.path)
	if !clone.has(".git") {
		return nil
	}
	if !clone.borrow(link.commit) {
		_ = clone.Run("fetch", "--quiet") // if that fails too, so does the merge that is asked for
	}
	return fmt.Errorf("a submodule needs `%s` first, or their commit is lost", text.Line(text.Shell("git", "-C", link.path, "merge", Short(link.commit))))
}

// borrow fetches a commit from the same submodule of another checkout, and
// reports whether the clone then has it with all its history.
func (l level) borrow(commit string) bool {
	path, _ := filepath.Rel(l.top.Dir, l.Dir) // it lies within
	checkouts, _ := l.top.Paths("worktree", "list", "--porcelain", "-z")
	return slices.ContainsFunc(checkouts, func(line string) bool {
		dir, ok := strings.CutPrefix(line, "worktree ")
		return ok && l.Run("-c", "protocol.version=2", // the first that serves a commit by its hash
			"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", filepath.Join(dir, path), commit) == nil &&
			l.Run("rev-list", "--quiet", "--objects", commit, "--not", "--all") == nil
	})
}

func (l level) leftBehind() bool {
	if !l.has(".git") {
		return false
	}
	at, _ := l.Output("config", "--local", behindKey) // none, unless an update failed
	head, err := l.Head()
	return err == nil && at == head
}

func (l level) clone(path string) level {
	l.Dir = filepath.Join(l.Dir, path)
	return l
}

func (l level) has(name string) bool {
	_, err := os.Lstat(filepath.Join(l.Dir, name))
	return err == nil
}

// gitlinks returns the submodules of the index. Of one in conflict, it has the incoming side.
func (l level) gitlinks() (links []gitlink, err error) {
	if !l.has(".gitmodules") {
		return nil, nil
	}
	entries, err := l.Paths("ls-files", "--stage", "-z")
	for _, entry := range entries { // MODE HASH STAGE<tab>PATH
		if rest, ok := strings.CutPrefix(entry, "160000 "); ok {
			about, path, _ := strings.Cut(rest, "\t")
			if commit, stage, _ := strings.Cut(about, " "); stage == "0" || stage == "3" {
				links = append(links, gitlink{path, commit, stage == "3"})
			}
		}
	}
	return links, err
}

// differing returns, among other paths, the submodules that are not at their recorded commits.
func (l level) differing() ([]string, error) {
	if !l.has(".gitmodules") {
		return nil, nil
	}
	return l.Paths("diff-files", "--name-only", "-z", "--diff-filter=M", "--ignore-submodules=dirty")
}
