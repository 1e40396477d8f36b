package cli

import (
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"swarmforge/handoff"
	"swarmforge/internal/journal"
	"swarmforge/internal/refusal"
	"swarmforge/tools/history"
)

func logCommand(a *app) *cobra.Command {
	var q history.Query
	c := &cobra.Command{
		Use:         "log [WORDS]",
		Short:       "Show what has happened, tell one task's story, or search notes and reasons",
		Example:     "  swarm log\n  swarm log --task login-form\n  swarm log flaky test\n  swarm log --role coder --follow",
		GroupID:     watching,
		Annotations: agentsToo,
		Args:        takes(0, many),
		PreRun:      func(_ *cobra.Command, args []string) { q.Words = strings.Fields(strings.Join(args, " ")) },
	}
	show := a.showing(c, func([]string) (view, error) {
		team, err := a.team()
		switch {
		case err != nil:
			return nil, err
		case q.Task != "" && q.Role == "" && len(q.Words) == 0 && !q.All && !c.Flags().Changed("last"):
			return history.Tell(team.Project, q.Task, a.now())
		}
		return history.Read(team.Project, q)
	}).RunE
	follow := c.Flags().BoolP("follow", "f", false, "go on showing events as they happen")
	c.RunE = func(c *cobra.Command, args []string) error {
		if err := a.checkLogged(q.Role); err != nil {
			return err
		}
		if !*follow {
			return show(c, args)
		}
		return a.followLog(q, wantsJSON(c))
	}
	c.Flags().StringVar(&q.Task, "task", "", "only this task")
	c.Flags().StringVar(&q.Role, "role", "", "only this role")
	c.Flags().IntVarP(&q.Last, "last", "n", 50, "how many events")
	c.Flags().BoolVar(&q.All, "all", false, "include wakes and changes of state")
	completeFlag(c, "task", a.tasks)
	completeFlag(c, "role", a.roles)
	return c
}

// checkLogged refuses a role that is not in the team, and never was.
func (a *app) checkLogged(role string) error {
	if role == "" || strings.EqualFold(role, handoff.Person) {
		return nil
	}
	team, err := a.team()
	if err != nil {
		return err
	}
	_, unknown := team.Member(role)
	if unknown == nil {
		return nil
	}
	events, err := history.Read(team.Project, history.Query{Role: role, Last: 1, All: true})
	if err != nil || len(events) > 0 {
		return err
	}
	return unknown
}

func (a *app) followLog(q history.Query, asJSON bool) error {
	team, me, err := a.caller()
	switch {
	case err != nil:
		return err
	case me != nil:
		return refusal.Errorf("--follow never ends; leave it out, mail will wake you")
	}
	return history.Follow(team.Project, q, func(e journal.Event) error {
		if asJSON {
			return json.NewEncoder(a.out).Encode(e)
		}
		return history.Log{e}.Print(a.out)
	})
}
