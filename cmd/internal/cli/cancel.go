package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"sync"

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
// Checkouts go side by side, and the roles that share one in turn.
func (a *app) tidy() error {
	team, err := a.team()
	if err != nil {
		return err
	}
	failures, turns := make([]error, len(team.Members)), map[string]*sync.Mutex{}
	var wg sync.WaitGroup
	for i, m := range team.Members {
		d, turn := a.deskOf(team, m), cmp.Or(turns[m.Dir], new(sync.Mutex))
		d.Out, turns[m.Dir] = io.Discard, turn
		wg.Go(func() {
			turn.Lock()
			defer turn.Unlock()
			failures[i] = d.Tidy()
		})
	}
	wg.Wait()
	for i, err := range failures {
		if err != nil {
			cause, _, _ := strings.Cut(err.Error(), "\n") // the rest is for the agent
			fmt.Fprintln(a.out, text.Plain("Not yet reverted in "+team.Members[i].Dir+": "+cause))
		}
	}
	return nil
}
