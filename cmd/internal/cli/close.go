package cli

import (
	"fmt"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"swarmforge/launcher"
)

func closeCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "close-swarm [DIR]",
		Short:   "Stop a swarm's daemon and agents, keeping its worktrees, branches and mail",
		Example: "  close-swarm ~/src/shop",
		Args:    a.inFolder,
		PreRunE: a.personOnly,
		RunE: func(*cobra.Command, []string) error {
			p, err := a.project()
			if err != nil {
				return err
			}
			// The person may run this in a pane of the swarm itself.
			signal.Ignore(syscall.SIGHUP)
			if err := launcher.Stop(p); err != nil {
				return err
			}
			fmt.Fprintln(a.out, "Swarm closed. Worktrees, branches and mail are kept.")
			return nil
		},
	}
}
