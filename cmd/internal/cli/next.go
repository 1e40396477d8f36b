package cli

import (
	"github.com/spf13/cobra"

	"swarmforge/handoff/desk"
)

func nextCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "next",
		Short:   "Take your next mail, merge its commit and show the task",
		Example: "  swarm next",
		GroupID: working,
		Args:    takes(0, 0),
		RunE:    func(*cobra.Command, []string) error { return a.atDesk((*desk.Desk).Next) },
	}
}
