package git

import (
	"errors"
	"slices"
	"strings"

	"swarmforge/internal/run"
	"swarmforge/internal/text"
)

// Conflict is a merge or revert that stopped halfway. It stays in the checkout.
type Conflict struct{ Files []string }

func (c *Conflict) Error() string {
	if len(c.Files) == 0 {
		return "a merge is resolved but not committed"
	}
	return "conflict in " + text.Line(text.List(c.Files, 20))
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
	branch, err := r.Branch()
	if err != nil {
		return err
	}
	return r.explain(commit, r.Run("-c", "core.quotePath=false", "-c", "rerere.enabled=false", "-c", "branch."+branch+".mergeOptions=",
		"merge", "--quiet", "--ff", "--no-edit", "--no-autostash", "--no-overwrite-ignore", "--no-verify",
		"--message", message, "--end-of-options", commit))
}

// Revert adds a commit that undoes another, even if nothing is left to undo.
func (r Repo) Revert(commit, message string) error {
	if err := r.nothingStaged(); err != nil {
		return err
	}
	if err := r.Run("-c", "rerere.enabled=false", "revert", "--no-commit", commit); err != nil {
		return r.explain(commit+"^", err)
	}
	return r.commit(message)
}

// CommitNothing adds a commit that changes no file.
func (r Repo) CommitNothing(message string) error {
	if err := r.nothingStaged(); err != nil {
		return err
	}
	return r.commit(message)
}

// CommitAll commits every file that git does not ignore.
func (r Repo) CommitAll(message string) error {
	if err := r.Run("add", "--all"); err != nil {
		return err
	}
	return r.commit(message)
}

func (r Repo) commit(message string) error {
	return r.Run("commit", "--quiet", "--allow-empty", "--no-verify", "--message", message)
}

// nothingStaged refuses what git would fold into a commit that is not its own.
func (r Repo) nothingStaged() error {
	staged, err := r.Paths("diff", "--cached", "--name-only", "-z")
	if err != nil || len(staged) == 0 {
		return err
	}
	return r.explainOr(&Blocked{Files: staged})
}

// explainOr returns the Conflict that the checkout is in, if any, else err.
func (r Repo) explainOr(err error) error {
	status, _ := r.Status()
	if merging, _ := r.ask("rev-parse", "--verify", "--quiet", "MERGE_HEAD"); merging || len(status.Conflicted) > 0 {
		return &Conflict{Files: status.Conflicted}
	}
	return err
}

// MoveTo points the current branch at a commit, keeping uncommitted changes or
// refusing.
func (r Repo) MoveTo(commit string) error {
	return r.explain(commit, r.Run("reset", "--quiet", "--keep", commit))
}

// explain turns git's failure to bring in a commit into a Conflict or Blocked.
func (r Repo) explain(commit string, failure error) error {
	e, ok := errors.AsType[*run.Error](failure)
	if !ok {
		return failure
	}
	// git's words depend on the locale, but the paths in them do not.
	words := strings.Join(strings.Fields(e.Stderr), " ") + " "
	differing, _ := r.Paths("diff", "--name-only", "--no-renames", "-z", commit, "--")
	files := slices.DeleteFunc(differing, func(path string) bool {
		return !strings.Contains(words, " "+path+" ") && !strings.Contains(words, "'"+path+"'")
	})
	if len(files) > 0 {
		failure = &Blocked{Files: files}
	}
	return r.explainOr(failure)
}
