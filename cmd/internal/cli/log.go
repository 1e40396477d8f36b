package cli

import (
	"github.com/spf13/cobra"

	"swarmforge/tools/history"
)

func init() { subcommands = append(subcommands, logCommand) }

func logCommand(a *app) *cobra.Command {
	var q history.Query
	c := a.showing(&cobra.Command{
		Use:         "log",
		Short:       "Show what has happened",
		Example:     "  swarm log\n  swarm log --role coder -n 200",
		GroupID:     watching,
		Annotations: agentsToo,
		Args:        takes(0, 0),
	}, func([]string) (view, error) {
		team, err := a.team()
		if err != nil {
			return nil, err
		}
		return history.Read(team.Project, q)
	})
	c.Flags().StringVar(&q.Task, "task", "", "only this task")
	c.Flags().StringVar(&q.Role, "role", "", "only this role")
	c.Flags().IntVarP(&q.Last, "last", "n", 50, "how many events")
	c.Flags().BoolVar(&q.All, "all", false, "include wakes and changes of state")
	completeFlag(c, "task", a.tasks)
	completeFlag(c, "role", a.roles)
	return c
}
