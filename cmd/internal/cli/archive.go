package cli

import (
	"github.com/spf13/cobra"

	"swarmforge/tools/history"
)

func archiveCommand(a *app) *cobra.Command {
	var dryRun bool
	c := a.showing(&cobra.Command{
		Use:     "archive",
		Short:   "Move finished mail into one compressed file; no total changes",
		Example: "  swarm archive --dry-run\n  swarm archive",
		GroupID: watching,
		Args:    takes(0, 0),
		PreRunE: a.personOnly,
	}, func([]string) (view, error) {
		team, err := a.team()
		if err != nil {
			return nil, err
		}
		return history.Archive(team, dryRun)
	})
	c.Flags().BoolVar(&dryRun, "dry-run", false, "only say what would be moved")
	return c
}
