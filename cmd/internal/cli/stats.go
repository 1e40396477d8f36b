package cli

import (
	"github.com/spf13/cobra"

	"swarmforge/tools/memory/keeper"
	"swarmforge/tools/memory/learn"
)

func statsCommand(a *app) *cobra.Command {
	return a.showing(&cobra.Command{
		Use:     "stats [DIR]",
		Short:   "Show first-pass rate, time and cost per task, by role, CLI and model",
		Example: "  swarm stats\n  swarm stats --json",
		GroupID: watching,
		Args:    a.inFolder,
	}, func([]string) (view, error) {
		team, err := a.team()
		if err != nil {
			return nil, err
		}
		outcomes, err := keeper.Outcomes(team.Project)
		if err != nil {
			return nil, err
		}
		if err := keeper.AddUsage(team, a.getenv, outcomes); err != nil {
			return nil, err
		}
		for i, o := range outcomes {
			if m, err := team.Member(o.Role); err == nil {
				outcomes[i].Role = m.Base // a pool's members make one sample
			}
		}
		return learn.Stats(outcomes), nil
	})
}
