package cli

import (
	"github.com/spf13/cobra"

	"swarmforge/tools/history"
)

func exportCommand(a *app) *cobra.Command {
	c := &cobra.Command{
		Use:     "export",
		Short:   "Print every event and all mail, archived or not, as lines of JSON",
		Example: "  swarm export > history.jsonl",
		GroupID: watching,
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			team, err := a.team()
			if err != nil {
				return err
			}
			return history.Export(team, a.out)
		},
	}
	c.Flags().Bool("json", true, "print JSON, as it always does")
	return c
}
