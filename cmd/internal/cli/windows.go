package cli

import (
	"time"

	"swarmforge/handoff/ledger"
	"swarmforge/internal/run"
	"swarmforge/launcher/daemon"
	"swarmforge/launcher/terminal"
)

// How often the windows are looked at, and how long after a backend has failed.
const (
	windowsEvery = time.Second
	windowsRetry = time.Minute
)

// keepWindows has the daemon tend the terminal windows, off its own goroutine.
func keepWindows(e *engine) error {
	const key = "windows"
	team, book := e.office.Team, e.office.Book
	backend, err := terminal.Chosen(team.Project)
	if backend == nil || e.supervisor == nil {
		book.Clear(key)
		return err
	}
	keeper := &terminal.Keeper{Project: team.Project, Backend: backend, First: team.Members[0].Name}
	for _, m := range team.Members {
		if !m.Invisible {
			keeper.Visible = append(keeper.Visible, m.Name)
		}
	}
	tend := func(sessions map[string]terminal.Session) error {
		quit, err := keeper.Tend(sessions)
		if quit {
			_, err = run.Cmd{Args: []string{daemon.Program(team.Project), "close-swarm", team.Project.Root}}.Start()
		}
		return err
	}

	var due time.Time
	var tending chan error // nil between looks
	e.steps = append(e.steps, func() (time.Duration, error) {
		select {
		case err := <-tending:
			if tending, due = nil, e.now().Add(windowsEvery); err == nil {
				book.Clear(key)
			} else {
				due = e.now().Add(windowsRetry)
				book.Flag(ledger.Attention{Key: key, Text: err.Error(), Command: "SWARMFORGE_TERMINAL=none swarm"})
			}
		default:
		}
		if wait := due.Sub(e.now()); wait > 0 {
			return wait, nil
		}
		if tending != nil || e.supervisor.Tmux() == nil {
			return windowsEvery, nil
		}
		sessions, err := terminal.Sessions(e.supervisor.Tmux())
		if err == nil { // else the supervisor connects again
			tending = make(chan error, 1)
			go func(done chan<- error) {
				done <- tend(sessions)
				e.poke()
			}(tending)
		}
		return windowsEvery, nil
	})
	// A window that is being opened must get into the record.
	e.closers = append(e.closers, func() {
		if tending != nil {
			<-tending
		}
	})
	return nil
}
