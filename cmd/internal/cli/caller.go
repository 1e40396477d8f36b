package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"swarmforge/handoff"
	"swarmforge/internal/project"
	"swarmforge/internal/refusal"
)

// project returns the project that the command was called in. An agent that has
// wandered out of it still gets its own.
func (a *app) project() (project.Project, error) {
	p, err := project.Find(a.dir)
	if home := a.getenv(project.EnvRoot); home != "" && a.dir == "." && (err != nil || !p.Started()) {
		return project.Find(home)
	}
	return p, err
}

func (a *app) team() (*handoff.Team, error) {
	p, err := a.project()
	if err != nil {
		return nil, err
	}
	return handoff.LoadTeam(p)
}

// roleIn returns the role as which the command runs in p, or "" for the person.
func (a *app) roleIn(p project.Project) string {
	if home := a.getenv(project.EnvRoot); home != "" && home != p.Root {
		return "" // an agent is the person of a swarm that it starts itself
	}
	return a.getenv(project.EnvRole)
}

// caller returns the team, and the calling member, who is nil for the person.
func (a *app) caller() (*handoff.Team, *handoff.Member, error) {
	team, err := a.team()
	if err != nil || a.roleIn(team.Project) == "" {
		return team, nil, err
	}
	me, err := team.Member(a.roleIn(team.Project))
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", project.EnvRole, err)
	}
	return team, me, nil
}

// member is caller for a command that only a role can run. Without the role's
// variable, a worktree that one role has to itself says who it is.
func (a *app) member() (*handoff.Team, *handoff.Member, error) {
	team, me, err := a.caller()
	if me != nil || err != nil {
		return team, me, err
	}
	here, _ := filepath.Abs(a.dir)
	here, _ = filepath.EvalSymlinks(here)
	for _, m := range team.Members {
		if m.Dir != team.Project.Root && !m.Mailbox.Shared && strings.HasPrefix(here+"/", m.Dir+"/") {
			return team, m, nil
		}
	}
	return nil, nil, errors.New("only a role can run this; set " + project.EnvRole + " to one of " + strings.Join(team.Names(), ", "))
}

// personOnly is the PreRunE of a command that decides for the person.
func (a *app) personOnly(c *cobra.Command, _ []string) error {
	p, err := project.Find(a.dir)
	if role := a.roleIn(p); role != "" && err == nil || a.getenv(project.EnvRole) != "" && !p.Started() && c.HasParent() {
		return refusal.Errorf("`%s` is the person's to run, and this is the role %s; ask with `swarm ask`", c.CommandPath(), a.getenv(project.EnvRole))
	}
	return nil
}
