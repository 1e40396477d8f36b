package cli

import (
	"github.com/spf13/cobra"

	"swarmforge/tools/status"
)

func statusCommand(a *app) *cobra.Command {
	return a.showing(&cobra.Command{
		Use:         "status [DIR]",
		Short:       "Show who is working on what, and what needs you",
		Example:     "  swarm status\n  swarm status --json",
		GroupID:     watching,
		Annotations: agentsToo,
		Args:        a.inFolder,
	}, func([]string) (view, error) {
		team, err := a.team()
		if err != nil {
			return nil, err
		}
		return status.Read(team, a.now())
	})
}
