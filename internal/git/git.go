// Package git makes typed requests of the git program.
package git

import (
	"errors"
	"os"
	"slices"
	"strings"

	"swarmforge/internal/run"
)

// Repo is a checkout: the main one or a linked worktree.
type Repo struct {
	Dir string
	// Env is added to git's environment.
	Env []string
}

// Cmd returns a git command that acts on r, even when the caller is a hook of
// another repository.
func (r Repo) Cmd(args ...string) run.Cmd {
	environ := slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE" || name == "GIT_COMMON_DIR"
	})
	return run.Cmd{
		Args:    append([]string{"git"}, args...),
		Dir:     r.Dir,
		Environ: environ,
		Env:     append([]string{"GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GIT_EDITOR=true"}, r.Env...),
	}
}

// Output runs git and returns what it printed, without the last line break.
func (r Repo) Output(args ...string) (string, error) {
	out, err := r.Cmd(args...).Output()
	if e, ok := errors.AsType[*run.Error](err); ok {
		e.Program += " " + subcommand(args)
	}
	return strings.TrimSuffix(out, "\n"), err
}

// subcommand returns the first of git's arguments that is not an option or its value.
func subcommand(args []string) string {
	for i, arg := range args {
		if !strings.HasPrefix(arg, "-") && (i == 0 || args[i-1] != "-c") {
			return arg
		}
	}
	return ""
}

// Run runs git for its effect.
func (r Repo) Run(args ...string) error {
	_, err := r.Output(args...)
	return err
}

// Paths runs a git command that was given -z, and returns its records.
func (r Repo) Paths(args ...string) ([]string, error) {
	out, err := r.Output(args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}

// IsLocked reports whether git failed at a lock file that is in place already.
func IsLocked(err error) bool {
	e, ok := errors.AsType[*run.Error](err)
	return ok && strings.Contains(e.Stderr, ".lock'") || errors.Is(err, errIndexLocked)
}
