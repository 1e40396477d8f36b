package gates

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"swarmforge/internal/git"
)

// snapshot commits the worktree through an index of its own, on no branch. It
// returns that commit and HEAD, or neither if there is nothing to commit.
func (c *check) snapshot() (commit, parent string, err error) {
	out, err := c.repo.Output("rev-parse", "HEAD", "HEAD^{tree}", "--path-format=absolute", "--git-path", "index")
	if err != nil {
		return "", "", err
	}
	facts := strings.SplitN(out, "\n", 3)
	head, headTree, index := facts[0], facts[1], facts[2]

	scratch, err := os.MkdirTemp(c.store.root, "index-")
	if err != nil {
		return "", "", err
	}
	defer os.RemoveAll(scratch)
	private := filepath.Join(scratch, "index")
	if err := copyFile(index, private); err != nil {
		return "", "", err
	}
	repo := git.Repo{Dir: c.Dir, Env: []string{
		"GIT_INDEX_FILE=" + private,
		"GIT_AUTHOR_NAME=swarm", "GIT_AUTHOR_EMAIL=swarm@localhost", "GIT_COMMITTER_NAME=swarm", "GIT_COMMITTER_EMAIL=swarm@localhost",
	}}
	add := repo.Cmd("add", "--all", "--pathspec-from-file=-", "--pathspec-file-nul")
	add.Stdin = strings.NewReader(strings.Join(append([]string{"."}, c.Litter...), "\x00:(exclude,literal)"))
	if err := add.Run(); err != nil {
		return "", "", err
	}
	tree, err := repo.Output("write-tree")
	if err != nil || tree == headTree {
		return "", "", err
	}
	commit, err = repo.Output("commit-tree", "--no-gpg-sign", "-p", head, "-m", "Uncommitted work", tree)
	return commit, head, err
}

// isSnapshot reports whether a commit stands for the uncommitted work.
func (c *check) isSnapshot(commit string) bool {
	return c.Uncommitted && commit == c.set.Commit && !slices.Contains(c.Own, commit)
}
