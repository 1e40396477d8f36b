package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"swarmforge/tools/tokens"
)

func tokensCommand(a *app) *cobra.Command {
	c := &cobra.Command{
		Use:     "sf-tokens [DIR]",
		Short:   "Count the tokens that each role has used, and what they cost",
		Example: "  sf-tokens ~/src/shop\n  sf-tokens --by task --since 7d",
		Args:    a.inFolder,
	}
	by := c.Flags().String("by", string(tokens.ByRole), "a row for each role, task, model or day")
	since := c.Flags().String("since", "", "count from a date (2027-01-31), today, or an age (90m, 7d)")
	asJSON := c.Flags().Bool("json", false, "print JSON")
	c.RunE = func(*cobra.Command, []string) error {
		rows, err := tokens.ParseDimension(*by)
		if err != nil {
			return misuse(c, err)
		}
		var scope tokens.Scope
		if rows == tokens.ByTask {
			scope.Tasks = tokens.AllTasks
		}
		if *since != "" {
			if scope.Since, err = tokens.ParseSince(*since, a.now()); err != nil {
				return misuse(c, err)
			}
		}
		team, err := a.team()
		if err != nil {
			return err
		}
		report, err := tokens.ForTeam(team, a.getenv).Count(scope)
		if err != nil {
			return err
		}
		if *asJSON {
			return report.WriteJSON(a.out, rows)
		}
		for _, notice := range report.Notices {
			fmt.Fprintln(a.err, notice)
		}
		return report.WriteText(a.out, rows)
	}
	return c
}
