package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"swarmforge/handoff/desk"
)

func doneCommand(a *app) *cobra.Command {
	var f desk.Finish
	c := &cobra.Command{
		Use:     "done",
		Short:   "Hand your commits on, complete your item and show the next",
		Example: "  swarm done\n  swarm done --task login-form\n  swarm done --back \"The empty password case is missing\"",
		GroupID: working,
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			if f.Back = strings.TrimSpace(f.Back); f.Back == "" && c.Flags().Changed("back") {
				return misuse(c, errors.New("--back needs a reason"))
			}
			return a.sendFromDesk(func(d *desk.Desk) error { return d.Done(f) })
		},
	}
	c.Flags().StringVar(&f.Task, "task", "", "name a new task, or pick one of those in process")
	c.Flags().StringVar(&f.Back, "back", "", "send the task back to the previous role, with this `reason`")
	c.Flags().StringVar(&f.To, "to", "", "send it to these `roles` in place of the route's")
	c.Flags().StringVar(&f.Card, "card", "", "have the task follow this card of the conf")
	c.Flags().StringVar(&f.Note, "note", "", "add `words` for the next role")
	c.Flags().BoolVar(&f.NoChanges, "no-changes", false, "hand on the task named by --task though you committed nothing")
	completeFlag(c, "task", a.tasks)
	completeFlag(c, "to", a.roles)
	return c
}
