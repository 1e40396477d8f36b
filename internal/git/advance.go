package git

import "strings"

// SwapRef points a ref at a commit if it is still at old, or, for an old of "",
// if it does not exist. It runs no hook, so the daemon may call it.
func (r Repo) SwapRef(ref, commit, old string) error {
	return r.Run("-c", "core.hooksPath=/dev/null", "update-ref", "--create-reflog", ref, commit, old)
}

// Tip returns the commit of a fully spelled ref, or "" if there is no such ref.
func (r Repo) Tip(ref string) (string, error) {
	refs, err := r.Output("for-each-ref", "--format=%(refname) %(objectname)", ref)
	for line := range strings.Lines(refs) {
		if commit, ok := strings.CutPrefix(line, ref+" "); ok {
			return strings.TrimSpace(commit), nil
		}
	}
	return "", err
}

// CheckoutOf returns the folder that has a fully spelled branch checked out, or "".
func (r Repo) CheckoutOf(ref string) (string, error) {
	return r.Output("for-each-ref", "--count=1", "--format=%(worktreepath)", ref)
}
