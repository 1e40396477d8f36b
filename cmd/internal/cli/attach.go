package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"swarmforge/handoff"
	"swarmforge/launcher"
)

func attachCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "attach [ROLE]",
		Short:             "Show a role's session in this terminal; the first role's by default",
		Example:           "  swarm attach coder",
		GroupID:           running,
		Args:              takes(0, 1),
		ValidArgsFunction: a.roles,
		RunE: func(_ *cobra.Command, args []string) error {
			team, err := a.team()
			if err != nil {
				return err
			}
			pool, err := team.Pool(append(args, team.First().Name)[0])
			if err != nil {
				return err
			}
			if !a.interactive() {
				return errors.New("attaching needs a terminal; `swarm status` works without one")
			}
			return a.attach(team, pool[0].Name)
		},
	}
}

func (a *app) attach(team *handoff.Team, role string) error {
	cmd, err := launcher.Attach(team.Project, role)
	if err != nil {
		return err
	}
	return cmd.Replace()
}
