package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"swarmforge/handoff/gates/scan"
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
			var unsearched error
			censor := scan.Censor{Failed: func(err error) { unsearched = fmt.Errorf("%w; every word like a key is masked in the export", err) }}
			err = history.Export(team, a.out, censor.MaskerOf)
			return errors.Join(err, unsearched)
		},
	}
	c.Flags().Bool("json", true, "print JSON, as it always does")
	return c
}
