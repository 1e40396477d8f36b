package cli

import (
	"github.com/spf13/cobra"

	"swarmforge/handoff/post"
)

func retryCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "retry [TASK|ROLE]",
		Short:             "Let mail go on that failed or went round too often, and have its holder try again",
		Example:           "  swarm retry login-form\n  swarm retry coder",
		GroupID:           steering,
		Args:              takes(0, 1),
		ValidArgsFunction: a.tasks,
		PreRunE:           a.personOnly,
		RunE:              func(_ *cobra.Command, args []string) error { return a.tell(post.OpRetry, append(args, "")[0]) },
	}
}
