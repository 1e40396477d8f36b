package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"swarmforge/internal/git"
	"swarmforge/tools/memory/keeper"
	"swarmforge/tools/plan/draft"
)

func planDraftCommand(a *app) *cobra.Command {
	var r draft.Request
	var todos []string
	c := &cobra.Command{
		Use:     "draft GOAL",
		Short:   "Print a plan to fill in, with guidance for the strategy that fits the goal",
		Example: "  swarm plan draft \"Users can log in\" > login.toml\n  swarm plan draft \"Clear the TODOs\" --todos=src/auth",
		Args:    takes(1, many),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if r.Goal, err = words(args, "the goal"); err != nil {
				return err
			}
			if _, config, err := a.planningConfig(); err == nil { // a draft needs no conf
				r.Test = config.Gates.Test
			}
			if todos != nil {
				r.Strategy = cmp.Or(r.Strategy, "file")
				if r.Tasks, err = draft.FromTODOs(git.Repo{Dir: a.dir}, todos...); err != nil {
					return err
				}
			}
			if p, lost := a.project(); lost == nil { // nor a project
				if r.Advice, err = keeper.Advice(p, r.Goal, a.now()); err != nil {
					return err
				}
			}
			src, err := draft.Write(r)
			fmt.Fprint(a.out, src)
			return err
		},
	}
	c.Flags().StringVar(&r.Strategy, "strategy", "", "split by feature, file, risk or research (default: what fits)")
	c.Flags().StringSliceVar(&todos, "todos", nil, "make a task of each TODO and FIXME comment under these `paths`")
	c.Flags().Lookup("todos").NoOptDefVal = "."
	return c
}
