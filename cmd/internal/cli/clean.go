package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"swarmforge/internal/project"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
	"swarmforge/launcher"
)

func cleanCommand(a *app) *cobra.Command {
	var cleaning launcher.Cleaning
	c := a.onProject(&cobra.Command{
		Use:   "clean [DIR]",
		Short: "Remove the roles' worktrees and branches; a dry run without --confirm",
		Long: "Remove the roles' worktrees and branches. It refuses uncommitted, untracked or unmerged\n" +
			"work, unfinished mail and live agents, and lists the ignored files that would go.",
		Example: "  swarm clean\n  swarm clean --confirm\n  swarm clean --force --confirm",
		GroupID: running,
	}, func(p project.Project) error {
		return launcher.Clean(p, cleaning, a.out, a.now())
	})
	c.Flags().BoolVar(&cleaning.Confirm, "confirm", false, "remove them")
	c.Flags().BoolVar(&cleaning.Force, "force", false, "remove unfinished work too, after saving everything to a ref")
	return c
}

func resetCommand(a *app) *cobra.Command {
	var confirm bool
	c := a.onProject(&cobra.Command{
		Use:     "reset [DIR]",
		Short:   "Start the mail, tasks and history afresh, keeping the old ones aside",
		Example: "  swarm reset --confirm",
		GroupID: running,
	}, func(p project.Project) error {
		if !confirm {
			return refusal.Errorf("nothing was changed: this sets aside all mail, tasks and history; to do so, run `swarm reset --confirm`")
		}
		aside, err := launcher.Reset(p, a.now())
		if aside != "" {
			fmt.Fprintf(a.out, "The old state is kept in %s. Worktrees and branches are as they were.\n", text.Plain(aside))
		}
		return err
	})
	c.Flags().BoolVar(&confirm, "confirm", false, "do it")
	return c
}
