package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"swarmforge/handoff"
	"swarmforge/launcher/agent"
	"swarmforge/launcher/supervise"
	"swarmforge/tools/dashboard"
)

func watchCommand(a *app) *cobra.Command {
	o := dashboard.Options{In: a.in, Out: a.out, Getenv: a.getenv, Now: a.now, Steering: remote{a}}
	c := &cobra.Command{
		Use:     "watch [DIR]",
		Short:   "Show the swarm live, and steer it with single keys",
		Example: "  swarm watch",
		GroupID: watching,
		Args:    a.inFolder,
		PreRunE: a.personOnly,
		RunE: func(*cobra.Command, []string) error {
			team, err := a.team()
			if err != nil {
				return err
			}
			if !a.interactive() {
				return errors.New("the dashboard needs a terminal; `swarm status` works without one")
			}
			o.Inside = strings.HasPrefix(a.getenv("TMUX"), agent.Socket(team.Project)+",")
			return dashboard.Run(team, o)
		},
	}
	c.Flags().BoolVar(&o.Popup, "popup", false, "close on going to a role, as a tmux popup should")
	return c
}

// remote runs commands for the dashboard, and hands it what they print.
type remote struct{ app *app }

func (r remote) capture(command func(*app) error) (string, error) {
	var out strings.Builder
	a := *r.app
	a.out, a.err = &out, &out
	err := command(&a)
	return out.String(), err
}

func (r remote) Request(op string, args any) (string, error) {
	return r.capture(func(a *app) error { return a.tell(op, args) })
}

func (r remote) Send(role, text string) (string, error) {
	return r.capture(func(a *app) error { return a.send(note{to: role, text: text, priority: handoff.Normal}) })
}

func (r remote) Restart(role string) (string, error) {
	return r.capture(func(a *app) error { return a.tellSupervisor(supervise.OpRestart, role) })
}
