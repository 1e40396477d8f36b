package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"swarmforge/adapters"
	"swarmforge/constitution"
	"swarmforge/internal/project"
	"swarmforge/internal/run"
	"swarmforge/launcher"
	"swarmforge/tools/scaffold"
)

func initCommand(a *app) *cobra.Command {
	o := scaffold.Options{OnPath: run.OnPath}
	c := &cobra.Command{
		Use:     "init [DIR]",
		Short:   "Write a project's conf and settings; it overwrites nothing",
		Example: "  swarm init\n  swarm init --pack two-pack --agent claude",
		GroupID: running,
		Args:    a.inFolder,
		RunE: func(*cobra.Command, []string) error {
			p, err := project.Find(a.dir)
			if err != nil {
				return err
			}
			if err := launcher.CheckFolder(p); err != nil {
				return err
			}
			return scaffold.Init(p.Root, o, a.out)
		},
	}
	c.Flags().StringVar(&o.Pack, "pack", constitution.DefaultPack, "the team: "+strings.Join(constitution.Packs(), ", "))
	c.Flags().StringVar(&o.Agent, "agent", "", "the agent CLI of every role (default: those on PATH)")
	completeFlag(c, "pack", cobra.FixedCompletions(constitution.Packs(), cobra.ShellCompDirectiveNoFileComp))
	completeFlag(c, "agent", cobra.FixedCompletions(adapters.Names(), cobra.ShellCompDirectiveNoFileComp))
	return c
}
