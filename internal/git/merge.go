package git

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"swarmforge/internal/durable"
	"swarmforge/internal/run"
	"swarmforge/internal/text"
)

var errIndexLocked = errors.New("git cannot write its index; another git may hold index.lock")

// Conflict is a merge that stopped halfway. It stays in the checkout.
type Conflict struct {
	Files []string
	// With is the commit that is being merged, if it is a merge that stopped.
	With string
}

func (c *Conflict) Error() string {
	if len(c.Files) == 0 {
		return "a merge is resolved but not committed"
	}
	return "both sides changed " + text.Line(text.List(c.Files, 20))
}

// Blocked is a change that git would not start, because it would overwrite
// uncommitted work. Nothing has changed.
type Blocked struct{ Files []string }

func (b *Blocked) Error() string {
	return "uncommitted changes are in the way: " + text.Line(text.List(b.Files, 20))
}

// Merge merges a commit, whatever the user's merge settings say: it neither
// stashes nor picks a side. Merging a commit again changes nothing.
func (r Repo) Merge(commit, message string) error {
	return r.withSubmodules(func() error { return r.merge(commit, message) })
}

func (r Repo) merge(commit, message string) error {
	branch, err := r.Branch()
	if err == nil && branch == "" && r.rebasing() {
		err = ErrRebasing
	}
	if err != nil {
		return err
	}
	for range 2 { // the first may only find a hollow merge that a crash has left
		err = r.Run("-c", "core.quotePath=false", "-c", "rerere.enabled=false", "-c", "branch."+branch+".mergeOptions=",
			"-c", "pull.twohead=ort", "-c", "maintenance.auto=false", // the next commit sees to maintenance
			"merge", "--quiet", "--ff", "--no-edit", "--no-autostash", "--no-overwrite-ignore", "--no-verify",
			"--message", message, "--end-of-options", commit)
		if err == nil {
			return nil
		}
		switch staged, unwritten := r.Output("write-tree"); {
		case unwritten == nil && r.concludeMerge(commit, staged, message):
			return nil
		case r.isHollow(commit):
		case IsLocked(unwritten): // beside uncommitted changes, git says only "stash failed"
			return unwritten
		default:
			return r.explain(commit, err)
		}
		if err := r.Run("merge", "--quit"); err != nil {
			return err
		}
	}
	return errIndexLocked
}

// merging returns the commit whose merge is open, or "".
func (r Repo) merging() string {
	commit, _ := r.Output("rev-parse", "--verify", "--quiet", "MERGE_HEAD")
	return commit
}

// isHollow reports whether a merge of commit is open that never began. git
// leaves one when it cannot lock the index, and calls it a conflict. To commit
// it would drop all that the other side brought.
func (r Repo) isHollow(commit string) bool {
	return r.merging() == commit && !r.metConflicts() &&
		r.Run("diff-index", "--cached", "--quiet", "--ignore-submodules=none", "HEAD", "--") == nil
}

// metConflicts reports whether the open merge stopped at some file, which may
// be resolved by now. git lists each in the merge's message, after a tab.
func (r Repo) metConflicts() bool {
	dir, _, _ := r.Dirs()
	message, _ := os.ReadFile(filepath.Join(dir, "MERGE_MSG")) // none lists no file
	_, files, _ := strings.Cut(string(message), " Conflicts:\n")
	return strings.Contains(files, "\t")
}

// RewordMerge replaces the start of the open merge's message, if that is old.
func (r Repo) RewordMerge(old, start string) error {
	dir, _, _ := r.Dirs()
	path := filepath.Join(dir, "MERGE_MSG")
	message, _ := os.ReadFile(path) // none starts with old
	if rest, ok := strings.CutPrefix(string(message), old); ok {
		return durable.WriteCache(path, []byte(start+rest))
	}
	return nil
}

// concludeMerge commits a clean merge that was killed after it had written the
// index, whose tree is staged, and reports whether there was one.
func (r Repo) concludeMerge(commit, staged, message string) bool {
	open := r.merging()
	if merged, err := r.Output("merge-tree", "--write-tree", "HEAD", commit); err != nil || merged != staged || open != "" && open != commit {
		return false
	}
	result, err := r.Output("commit-tree", "-p", "HEAD", "-p", commit, "-m", message, staged)
	return err == nil && r.Run("update-ref", "-m", message, "HEAD", result) == nil && r.Run("merge", "--quit") == nil
}

// Inverse returns a child of commit that undoes it. It is the same commit in
// every checkout, so branches that each merge it do not conflict over it later,
// as they would over reverts of their own.
func (r Repo) Inverse(commit, message string) (string, error) {
	date, err := r.Output("show", "--no-patch", "--no-show-signature", "--format=%ct +0000", commit)
	if err != nil {
		return "", err
	}
	for _, who := range []string{"GIT_AUTHOR_", "GIT_COMMITTER_"} {
		r.Env = append(slices.Clip(r.Env), who+"NAME=swarm", who+"EMAIL=swarm@localhost", who+"DATE="+date)
	}
	return r.Output("commit-tree", "--no-gpg-sign", "-p", commit, "-m", message, commit+"^^{tree}")
}

// CommitAll commits every file that git does not ignore.
func (r Repo) CommitAll(message string) error {
	if err := r.Run("add", "--all"); err != nil {
		return err
	}
	return r.Run("commit", "--quiet", "--allow-empty", "--no-verify", "--message", message)
}

// MoveTo points the current branch at a commit, keeping uncommitted changes or
// refusing.
func (r Repo) MoveTo(commit string) error {
	return r.withSubmodules(func() error { return r.explain(commit, r.Run("reset", "--quiet", "--keep", commit)) })
}

// explain turns git's failure to bring in a commit into a Conflict or Blocked.
func (r Repo) explain(commit string, failure error) error {
	e, ok := errors.AsType[*run.Error](failure)
	if !ok {
		return failure
	}
	status, _ := r.Status()
	if with := r.merging(); with != "" || len(status.Conflicted) > 0 {
		return &Conflict{Files: status.Conflicted, With: with}
	}
	// git's words depend on the locale, but the paths in them do not.
	words := strings.Join(strings.Fields(e.Stderr), " ") + " "
	differing, _ := r.Paths("diff", "--name-only", "--no-renames", "-z", commit, "--")
	files := slices.DeleteFunc(differing, func(path string) bool {
		return !strings.Contains(words, " "+path+" ") && !strings.Contains(words, "'"+path+"'")
	})
	if len(files) > 0 {
		return &Blocked{Files: files}
	}
	return failure
}
