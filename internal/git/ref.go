package git

import (
	"fmt"
	"strings"

	"swarmforge/internal/run"
)

// Branch returns the branch that is checked out, or "" if HEAD is detached.
func (r Repo) Branch() (string, error) {
	ref, err := r.Output("symbolic-ref", "--quiet", "HEAD")
	if run.ExitCode(err) == 1 {
		return "", nil
	}
	return strings.TrimPrefix(ref, "refs/heads/"), err
}

// SetRef points a ref at a commit. Its earlier values stay in its reflog.
func (r Repo) SetRef(ref, commit string) error {
	return r.Run("update-ref", "--create-reflog", ref, commit)
}

// RefPart turns any text into one part of a ref's name. Different texts give
// different parts.
func RefPart(s string) string {
	var b strings.Builder
	for _, c := range []byte(s) {
		if c == '-' || c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, "%%%02X", c)
		}
		if b.Len()%200 > 196 { // a part is a file name, whose length is limited
			b.WriteString("+++/")
		}
	}
	return strings.TrimSuffix(b.String(), "/")
}

// SwapRef points a ref at a commit if it is still at old, or, for an old of "",
// if it does not exist. It runs no hook, so the daemon may call it.
func (r Repo) SwapRef(ref, commit, old string) error {
	return r.Run("-c", "core.hooksPath=/dev/null", "update-ref", "--create-reflog", ref, commit, old)
}

// Tip returns the commit of a fully spelled ref, or "" if there is no such ref.
func (r Repo) Tip(ref string) (string, error) {
	return r.describe(ref, "%(objectname)")
}

// TipAndCheckout is Tip for a branch. It also returns the folder that has the
// branch checked out, or "".
func (r Repo) TipAndCheckout(ref string) (tip, dir string, err error) {
	both, err := r.describe(ref, "%(objectname) %(worktreepath)")
	tip, dir, _ = strings.Cut(both, " ")
	return tip, dir, err
}

// describe fills in a format for a ref, and not for one that merely lies below it.
func (r Repo) describe(ref, format string) (string, error) {
	first, err := r.Output("for-each-ref", "--count=1", "--format=%(refname) "+format, ref)
	if fields, ok := strings.CutPrefix(first, ref+" "); ok {
		return fields, nil
	}
	return "", err
}
