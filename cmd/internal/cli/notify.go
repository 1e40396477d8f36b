package cli

import (
	"time"

	"swarmforge/internal/journal"
	"swarmforge/internal/tmux"
	"swarmforge/launcher/agent"
	"swarmforge/tools/notify"
	"swarmforge/tools/statusline"
)

func keepStatusLine(e *engine) error {
	if e.supervisor == nil {
		return nil
	}
	line := statusline.New(e.office.Team, e.office.Book.Ledger, e.now)
	earlier := e.supervisor.Connected
	e.supervisor.Connected = func(c *tmux.Control) {
		if earlier != nil {
			earlier(c)
		}
		line.Connected()
		e.poke()
	}
	e.office.Book.Subscribe(func(event journal.Event) {
		if line.Observe(event) {
			e.poke()
		}
	})
	e.steps = append(e.steps, func() (time.Duration, error) {
		if e.supervisor.Tmux() == nil {
			return rescanEvery, nil
		}
		return line.Step(e.supervisor.Tmux())
	})
	return nil
}

func notifyPerson(e *engine) error {
	if e.supervisor == nil { // the person is at the terminal
		return nil
	}
	team := e.office.Team
	sender := notify.Sender{
		Root: team.Project.Root, Tmux: tmux.Server{Socket: agent.Socket(team.Project)},
		Command: team.Config.Notify.Command, Limit: notify.TimeLimit,
	}
	e.steps = append(e.steps, notify.New(e.office.Book, sender.Send, e.now, e.poke).Step)
	return nil
}
