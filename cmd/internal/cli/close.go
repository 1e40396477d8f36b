package cli

import (
	"fmt"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"swarmforge/internal/project"
	"swarmforge/launcher"
)

func closeCommand(a *app) *cobra.Command {
	return a.onProject(&cobra.Command{
		Use:     "close-swarm [DIR]",
		Short:   "Stop a swarm's daemon and agents, keeping its worktrees, branches and mail",
		Example: "  close-swarm ~/src/shop",
	}, func(p project.Project) error {
		// The person may run this in a pane of the swarm itself.
		signal.Ignore(syscall.SIGHUP)
		if err := launcher.Stop(p); err != nil {
			return err
		}
		fmt.Fprintln(a.out, "Swarm closed. Worktrees, branches and mail are kept.")
		return nil
	})
}

// onProject makes c a command of the person's that acts on the project in [DIR].
func (a *app) onProject(c *cobra.Command, act func(project.Project) error) *cobra.Command {
	c.Args, c.PreRunE = a.inFolder, a.personOnly
	c.RunE = func(*cobra.Command, []string) error {
		p, err := a.project()
		if err != nil {
			return err
		}
		return act(p)
	}
	return c
}
