package git

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// ErrRebasing is a rebase that has stopped halfway. HEAD lacks some of the
// branch's commits, and an abort drops whatever is added to it.
var ErrRebasing = errors.New("a rebase is half done; `git rebase --continue` or `--abort` ends it")

// CheckRebase returns ErrRebasing if the checkout is in the middle of a rebase.
func (r Repo) CheckRebase() error {
	dir, _, err := r.Dirs()
	for _, name := range []string{"rebase-merge", "rebase-apply"} {
		if _, absent := os.Stat(filepath.Join(dir, name)); err == nil && absent == nil {
			return ErrRebasing
		}
	}
	return err
}

// Dropped returns the commits that a branch has lost to a reset, a rebase or an
// amend, as far as its reflog tells. A branch that is gone has none.
func (r Repo) Dropped(branch string) ([]string, error) {
	ref := "refs/heads/" + branch
	tips, err := r.Output("rev-list", "--ignore-missing", "--walk-reflogs", "--max-count=1000", ref, "--")
	if err != nil || tips == "" {
		return nil, err
	}
	return r.revList(append(strings.Fields(tips), "^"+ref))
}

// Copies returns the commits of tip that make the same change as one that only
// old has. What the commits in less have is not looked at.
func (r Repo) Copies(old, tip string, less ...string) ([]string, error) {
	revisions := []string{old + "..." + tip}
	for _, commit := range less {
		revisions = append(revisions, "^"+commit)
	}
	marked, err := r.revList(revisions, "--cherry-mark", "--right-only")
	var copies []string
	for _, line := range marked {
		if hash, ok := strings.CutPrefix(line, "="); ok {
			copies = append(copies, hash)
		}
	}
	return copies, err
}
