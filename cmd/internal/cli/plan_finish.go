package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"swarmforge/internal/text"
	"swarmforge/tools/plan/conduct"
	"swarmforge/tools/plan/finish"
)

func planFinishCommand(a *app) *cobra.Command {
	var merge, pull bool
	c := &cobra.Command{
		Use:               "finish [NAME] [--merge|--pr]",
		Short:             "Sum up a finished plan; if asked, merge its branch or open a pull request",
		Example:           "  swarm plan finish --merge\n  swarm plan finish login --pr",
		Args:              takes(0, 1),
		ValidArgsFunction: a.plans,
		PreRunE:           a.personOnly,
		RunE: func(_ *cobra.Command, args []string) error {
			p, err := a.caughtUp()
			if err != nil {
				return err
			}
			r, v, err := a.pickPlan(strings.Join(args, ""))
			if err != nil {
				return err
			}
			w, err := finish.Open(p, r, v)
			if err != nil {
				return err
			}
			act, how := w.Summary, ""
			if merge {
				act, how = w.Merge, "merged"
			} else if pull {
				act, how = w.PullRequest, "in a pull request"
			}
			said, err := act()
			if err != nil {
				return err
			}
			if fmt.Fprintln(a.out, text.Plain(said)); how == "" {
				return nil
			}
			return a.tell(conduct.OpClose, conduct.Closing{Plan: v.Name, How: how})
		},
	}
	c.Flags().BoolVar(&merge, "merge", false, "merge it into the branch that it started from")
	c.Flags().BoolVar(&pull, "pr", false, "push it, and open a pull request through gh")
	c.MarkFlagsMutuallyExclusive("merge", "pr")
	return c
}
