package launcher

import (
	"slices"
	"strings"
	"testing"

	"swarmforge/constitution"
)

func TestOnlyARolesOwnChangesAreDiscardedUnasked(t *testing.T) {
	for _, line := range []string{"git restore --staged --worktree a", "git checkout -- a", "git rm -f a", "git mv -f b a", "git apply -R"} {
		for worktree, want := range map[string]bool{"master": false, "none": false, "coder": true} {
			grants := gitCommands(constitution.Role{Worktree: worktree})
			if got := slices.ContainsFunc(grants, func(grant string) bool { return strings.HasPrefix(line, grant+" ") }); got != want {
				t.Errorf("%s in %s: granted is %v", line, worktree, got)
			}
		}
	}
}
