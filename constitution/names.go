package constitution

import (
	"fmt"
	"slices"
	"strings"

	"swarmforge/internal/text"
)

// reservedNames are senders and recipients that are not roles.
var reservedNames = []string{"person", "swarm", "all", "everyone"}

// roleNameProblem returns the cause and remedy if name will not do, or nothing.
func roleNameProblem(name string) string {
	switch {
	case !startsWithLetter(name) || !madeOf(name, "-"):
		return fmt.Sprintf("%q cannot name a role; start with a letter, and use up to %d letters (a to z), digits and hyphens",
			text.Cut(name, 60), MaxNameLength)
	case slices.Contains(reservedNames, strings.ToLower(name)):
		return fmt.Sprintf("the role name %q is reserved for addressing mail; choose another", name)
	}
	return ""
}

// worktreeNameProblem admits only what is safe both as a folder and in a branch.
func worktreeNameProblem(name string) string {
	if !madeOf(name, "-_.") || strings.Trim(name, ".") != name || name[0] == '-' ||
		strings.Contains(name, "..") || strings.HasSuffix(strings.ToLower(name), ".lock") {
		return fmt.Sprintf("%q cannot name a worktree's folder and branch; use up to %d letters, digits, hyphens and underscores, "+
			"or master for the main checkout", text.Cut(name, 60), MaxNameLength)
	}
	return ""
}

func cardNameProblem(name string) string {
	if !madeOf(name, "-_.") || name[0] == '-' {
		return fmt.Sprintf("%q cannot name a card; use up to %d letters, digits, hyphens and underscores", text.Cut(name, 60), MaxNameLength)
	}
	return ""
}

// madeOf reports whether name is of a fit length, and holds only ASCII letters,
// digits and marks.
func madeOf(name, marks string) bool {
	return name != "" && len(name) <= MaxNameLength && !strings.ContainsFunc(name, func(r rune) bool {
		return !isLetter(r) && !strings.ContainsRune("0123456789"+marks, r)
	})
}

func startsWithLetter(s string) bool { return s != "" && isLetter(rune(s[0])) }

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

// checkUnique reports roles and worktrees that share a name, pools' members
// included. Case does not tell them apart, since on macOS it does not tell
// their folders apart.
func (f *findings) checkUnique(roles []Role) {
	names, worktrees := map[string]Role{}, map[string]Role{}
	clash := func(seen map[string]Role, name string, r Role) (Role, bool) {
		key := strings.ToLower(name)
		if _, ok := seen[key]; !ok {
			seen[key] = r
		}
		return seen[key], seen[key].Line != r.Line
	}
	for _, r := range roles {
		for _, name := range []string{r.Base, r.Name} {
			if other, ok := clash(names, name, r); ok {
				f.fail(r.Line, "the role name %q is taken by line %d (case does not count); rename one", name, other.Line)
			}
		}
		if r.InRoot() || r.Worktree == "" {
			continue
		}
		if other, ok := clash(worktrees, r.Worktree, r); ok {
			f.fail(r.Line, "the worktree %q is taken by %s on line %d; give each role its own, or use master", r.Worktree, other.Name, other.Line)
		}
	}
}
