package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"swarmforge/handoff"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
)

// note is what `swarm send` is given.
type note struct {
	to, text, task, priority string
	progress                 bool
}

func sendCommand(a *app) *cobra.Command {
	var n note
	c := &cobra.Command{
		Use:               "send ROLE[,ROLE] TEXT",
		Short:             "Send a note to roles, to a pool or to `all`; a TEXT of - is read from standard input",
		Example:           "  swarm send specifier \"Add a login form\"\n  swarm send all --progress --task login \"The schema is in\"",
		GroupID:           steering,
		Annotations:       agentsToo,
		Args:              takes(2, many),
		ValidArgsFunction: a.roles,
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if n.to, n.text = args[0], strings.Join(args[1:], " "); n.text == "-" {
				if n.text, err = text.Read(a.in, "the note", handoff.MaxNote); err != nil {
					return refusal.Errorf("%w", err)
				}
			}
			return a.send(n)
		},
	}
	c.Flags().StringVar(&n.task, "task", "", "the task whose thread the note belongs to")
	c.Flags().StringVar(&n.priority, "priority", handoff.Normal, "00 (first) to 99 (last)")
	c.Flags().BoolVar(&n.progress, "progress", false, "wake nobody; it is read in passing")
	completeFlag(c, "task", a.tasks)
	return c
}

func (a *app) send(n note) error {
	team, me, err := a.caller()
	if err != nil {
		return err
	}
	from := handoff.Person
	if me != nil {
		from = me.Name
	}
	m, err := n.compose(team, from)
	if err != nil {
		return refusal.Errorf("%w", err)
	}
	if me != nil {
		_, err = a.deskOf(team, me).Send(m)
	} else if err = team.Office().Make(); err == nil {
		_, err = team.Office().Send(m, a.now())
	}
	if err != nil {
		return err
	}
	fmt.Fprintln(a.out, "SENT to", text.List(m.List(handoff.To), 8))
	a.mentionDaemon(team.Project)
	return nil
}

func (n note) compose(team *handoff.Team, from string) (*handoff.Message, error) {
	if strings.EqualFold(n.to, handoff.Person) {
		return nil, fmt.Errorf("the %s has no inbox; say it in your reply, or put a question with `swarm ask`", handoff.Person)
	}
	body, err := words([]string{n.text}, "the note")
	if err != nil {
		return nil, err
	}
	to, err := team.Address(from, handoff.SplitList(n.to))
	if err != nil {
		return nil, err
	}
	priority, err := handoff.ParsePriority(n.priority)
	if err != nil {
		return nil, err
	}
	m := handoff.NewNote(from, to, body).Set(handoff.Priority, priority).Set(handoff.Task, n.task)
	if n.progress {
		m.Set(handoff.Priority, handoff.Urgent).Set(handoff.Kind, handoff.Aside).Set(handoff.Quiet, "true")
	}
	return m, handoff.CheckTaskName(n.task)
}
