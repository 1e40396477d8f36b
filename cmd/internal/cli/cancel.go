package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"swarmforge/handoff/post"
	"swarmforge/internal/text"
)

func cancelCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "cancel TASK",
		Short:             "End a task: its commits are kept on a ref, and reverted wherever they were carried",
		Example:           "  swarm cancel login-form",
		GroupID:           steering,
		Args:              takes(1, 1),
		ValidArgsFunction: a.tasks,
		PreRunE:           a.personOnly,
		RunE: func(_ *cobra.Command, args []string) error {
			if err := a.tell(post.OpCancel, args[0]); err != nil {
				return err
			}
			return a.tidy()
		},
	}
}

// tidy reverts cancelled commits in each checkout whose role is at rest.
func (a *app) tidy() error {
	team, err := a.team()
	if err != nil {
		return err
	}
	for _, m := range team.Members {
		d := a.deskOf(team, m)
		d.Out = io.Discard
		if err := d.Tidy(); err != nil {
			cause, _, _ := strings.Cut(err.Error(), "\n") // the rest is for the agent
			fmt.Fprintln(a.out, text.Plain("Not yet reverted in "+m.Dir+": "+cause))
		}
	}
	return nil
}
