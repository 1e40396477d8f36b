package git

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// ErrRebasing is a rebase that has stopped halfway. HEAD lacks some of the
// branch's commits, and an abort drops whatever is added to it.
var ErrRebasing = errors.New("a rebase is half done; `git rebase --continue` or `--abort` ends it")

// rebasing reports whether a checkout whose HEAD is detached is in the middle of a rebase.
func (r Repo) rebasing() bool {
	dir, _, err := r.Dirs()
	return err == nil && slices.ContainsFunc([]string{"rebase-merge", "rebase-apply"}, func(name string) bool {
		_, absent := os.Stat(filepath.Join(dir, name))
		return absent == nil
	})
}

// Dropped returns the commits that a branch has lost to a reset, a rebase or an
// amend, as far as its reflog tells. Those that it last had before a commit was
// written may be missing, so that a long history costs nothing.
func (r Repo) Dropped(branch string, since Commit) ([]string, error) {
	ref := "refs/heads/" + branch
	tips, err := r.tipsSince(ref, since.Authored)
	if err != nil || len(tips) < 2 {
		return nil, err
	}
	return r.revList(append(tips, "^"+ref))
}

// tipsSince returns the commits that a ref was set to since a time. It reads the
// reflog in growing parts, as git log --since would parse all of its commits.
func (r Repo) tipsSince(ref string, since int64) ([]string, error) {
	for part := 8; ; part *= 4 {
		entries, err := r.Paths("log", "-z", "--no-show-signature", "--ignore-missing", "--walk-reflogs", "--date=unix", "--format=%H %gd",
			fmt.Sprint("--max-count=", part), ref, "--")
		var tips []string
		for _, entry := range entries { // HASH NAME@{TIME}
			hash, _, _ := strings.Cut(entry, " ")
			_, when, _ := strings.CutLast(strings.TrimSuffix(entry, "}"), "{")
			if at, _ := strconv.ParseInt(when, 10, 64); at >= since {
				tips = append(tips, hash)
			}
		}
		if len(tips) < part {
			return tips, err
		}
	}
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
