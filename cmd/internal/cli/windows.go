package cli

import (
	"time"

	"swarmforge/internal/run"
	"swarmforge/launcher/daemon"
	"swarmforge/launcher/terminal"
)

// keepWindows plugs in the watchdog of the terminal windows.
func keepWindows(e *engine) error {
	team, p := e.office.Team, e.office.Team.Project
	backend, err := terminal.Chosen(p)
	if backend == nil || e.supervisor == nil {
		e.office.Book.Clear(terminal.AttentionKey)
		return err
	}
	keeper := &terminal.Keeper{Project: p, Backend: backend, First: team.First().Name}
	for _, m := range team.Members {
		if !m.Invisible {
			keeper.Visible = append(keeper.Visible, m.Name)
		}
	}
	dog := &terminal.Watchdog{Keeper: keeper, Book: e.office.Book, Poke: e.poke, Quit: func() error {
		_, err := run.Cmd{Args: []string{daemon.Program(p), "close-swarm", p.Root}}.Start()
		return err
	}}
	e.steps = append(e.steps, func() (time.Duration, error) {
		if e.supervisor.Tmux() == nil {
			return time.Second, nil
		}
		return dog.Step(e.supervisor.Tmux(), e.now()), nil
	})
	e.closers = append(e.closers, dog.Close)
	return nil
}
