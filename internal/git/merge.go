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
	return r.explain(commit, r.Run("-c", "rerere.enabled=false", "-c", "branch."+branch+".mergeOptions=",
		"merge", "--quiet", "--ff", "--no-edit", "--no-autostash", "--no-overwrite-ignore", "--no-verify",
		"--message", message, "--end-of-options", commit))
}

// Revert adds a commit that undoes another, even if nothing is left to undo.
func (r Repo) Revert(commit, message string) error {
	// git would fold what is staged into the new commit.
	staged, err := r.Paths("diff", "--cached", "--name-only", "-z")
	if err != nil {
		return err
	}
	if len(staged) > 0 {
		return &Blocked{Files: staged}
	}
	if err := r.Run("-c", "rerere.enabled=false", "revert", "--no-commit", commit); err != nil {
		return r.explain(commit+"^", err)
	}
	return r.Run("commit", "--quiet", "--allow-empty", "--no-verify", "--message", message)
}

// MoveTo points the current branch at a commit, keeping uncommitted changes or
// refusing.
func (r Repo) MoveTo(commit string) error {
	return r.explain(commit, r.Run("reset", "--quiet", "--keep", commit))
}

// explain turns git's failure to bring in a commit into a Conflict or Blocked.
func (r Repo) explain(commit string, failure error) error {
	if failure == nil {
		return nil
	}
	status, err := r.Status()
	if err != nil {
		return failure
	}
	if merging, _ := r.ask("rev-parse", "--verify", "--quiet", "MERGE_HEAD"); merging || len(status.Conflicted) > 0 {
		return &Conflict{Files: status.Conflicted}
	}
	var files []string
	if e, ok := errors.AsType[*run.Error](failure); ok {
		incoming, _ := r.Paths("diff", "--name-only", "-z", "HEAD", commit, "--")
		for _, path := range append(incoming, status.Changed...) {
			if strings.Contains(e.Stderr, path) && !slices.Contains(files, path) {
				files = append(files, path)
			}
		}
	}
	if len(files) == 0 {
		return failure
	}
	return &Blocked{Files: files}
}
