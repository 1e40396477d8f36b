package cli

import (
	"cmp"
	"strings"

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
		bases := map[string]string{} // a pool's members make one sample
		for _, m := range team.Members {
			bases[strings.ToLower(m.Name)] = m.Base
		}
		for i, o := range outcomes {
			outcomes[i].Role = cmp.Or(bases[strings.ToLower(o.Role)], o.Role)
		}
		return learn.Stats(outcomes), nil
	})
}
