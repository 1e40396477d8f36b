package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"swarmforge/handoff"
	"swarmforge/handoff/checkpoint"
)

func overrideCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "override TASK GATE[,GATE] REASON",
		Short:             "Let a task through with the faults that a gate refused it for, and record why",
		Example:           "  swarm override login-form test \"The staging server is down\"",
		GroupID:           quality,
		Args:              takes(3, many),
		ValidArgsFunction: a.tasks,
		PreRunE:           a.personOnly,
		RunE: func(c *cobra.Command, args []string) (err error) {
			o := checkpoint.Override{Task: args[0], Gates: handoff.SplitList(strings.ToLower(args[1]))}
			if len(o.Gates) == 0 {
				return misuse(c, errors.New("name a gate"))
			}
			if o.Reason, err = words(args[2:], "the reason"); err != nil {
				return err
			}
			return a.tell(checkpoint.OpOverride, o)
		},
	}
}
