package cli

import (
	"errors"
	"fmt"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/post"
	"swarmforge/internal/project"
	"swarmforge/internal/text"
	"swarmforge/launcher/daemon"
)

// replyPatience is how long a command waits for the daemon's answer.
const replyPatience = 30 * time.Second

// request sends the daemon a request and returns its answer. If none runs, the
// person's command does the daemon's work itself.
func (a *app) request(op string, args any) (string, error) {
	team, me, err := a.caller()
	if err != nil {
		return "", err
	}
	box := team.Office()
	if me != nil {
		box = me.Mailbox
	}
	name, err := box.Ask(op, args)
	if err != nil {
		return "", err
	}
	patience := replyPatience
	if me == nil {
		if _, err := daemon.Alone(team.Project, func() error { return a.settle(team) }); err != nil {
			return "", err
		}
	} else if !daemon.Running(team.Project) {
		patience = 0
	}
	answer, err := box.Await(name, patience)
	if errors.Is(err, handoff.ErrNoReply) && patience == 0 {
		return "", errors.New("the daemon is not running, so the request stays queued until `swarm` starts it")
	}
	return answer, err
}

// tell is request for a command that prints the answer.
func (a *app) tell(op string, args any) error {
	answer, err := a.request(op, args)
	if answer != "" {
		fmt.Fprintln(a.out, text.Plain(answer))
	}
	return err
}

// tellSupervisor is tell for a request that concerns running agents.
func (a *app) tellSupervisor(op string, args any) error {
	p, err := a.project()
	if err != nil {
		return err
	}
	if p.Started() && !daemon.Running(p) {
		return fmt.Errorf("the swarm in %s is not running; start it with `swarm`", p.Root)
	}
	return a.tell(op, args)
}

// caughtUp returns the project once its ledger shows all that its mailboxes do.
func (a *app) caughtUp() (project.Project, error) {
	if _, err := a.request(post.OpCatchUp, struct{}{}); err != nil {
		return project.Project{}, err
	}
	return a.project()
}
