package cli

import (
	"github.com/spf13/cobra"

	"swarmforge/tools/evidence"
)

func evidenceCommand(a *app) *cobra.Command {
	c := &cobra.Command{
		Use:               "evidence [TASK]",
		Short:             "Show what the gates, the reviewers and you made of each task",
		Example:           "  swarm evidence\n  swarm evidence login-form --json",
		GroupID:           quality,
		Annotations:       agentsToo,
		Args:              takes(0, 1),
		ValidArgsFunction: a.tasks,
	}
	return a.showing(c, func(args []string) (view, error) {
		p, err := a.caughtUp()
		switch {
		case err != nil:
			return nil, err
		case len(args) == 1:
			return evidence.Find(p, args[0])
		case wantsJSON(c):
			return evidence.All(p)
		}
		return evidence.ReadRecent(p)
	})
}
