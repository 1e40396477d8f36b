package guard

import (
	"swarmforge/constitution"
	"swarmforge/handoff"
)

// For returns the rules of a team's member.
func For(team *handoff.Team, me *handoff.Member) Rules {
	r := Rules{Root: team.Project.Root, Dir: me.Dir}
	if me.Gates.Mode.Ownership == constitution.GateBlock {
		r.Owns = me.Owns
	}
	for _, m := range team.Members {
		if m.Dir != r.Root {
			r.Worktrees = append(r.Worktrees, m.Dir)
		}
	}
	prints := func(args ...string) bool {
		out, _ := me.Repo().Output(args...) // git fails for "no", as for a path outside the checkout
		return out != ""
	}
	r.Tracked = func(path string) bool { return prints("--literal-pathspecs", "ls-files", "--", path) }
	// An ignored file is never handed on, and a conflict must be resolved.
	r.Free = func(path string) bool {
		return prints("check-ignore", "--", path) || prints("--literal-pathspecs", "ls-files", "--unmerged", "--", path)
	}
	return r
}
