package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"swarmforge/adapters"
	"swarmforge/constitution"
	"swarmforge/internal/project"
	"swarmforge/internal/run"
	"swarmforge/tools/scaffold"
)

func initCommand(a *app) *cobra.Command {
	var o scaffold.Options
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
			for _, name := range append([]string{"claude", "codex", "pi"}, adapters.Names()...) {
				if _, err := run.LookPath(name); err == nil && !slices.Contains(o.Installed, name) {
					o.Installed = append(o.Installed, name)
				}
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
