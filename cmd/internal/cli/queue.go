package cli

import (
	"github.com/spf13/cobra"

	"swarmforge/tools/queue"
)

func queueCommand(a *app) *cobra.Command {
	return a.showing(&cobra.Command{
		Use:     "sf-queue [DIR]",
		Short:   "Count each role's mail, and name what is unfinished or has failed",
		Example: "  sf-queue ~/src/shop",
		Args:    a.inFolder,
	}, func([]string) (view, error) {
		team, err := a.team()
		if err != nil {
			return nil, err
		}
		return queue.Read(team)
	})
}
