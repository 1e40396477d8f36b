package terminal

import (
	"sync"
	"time"

	"swarmforge/handoff/ledger"
	"swarmforge/internal/background"
	"swarmforge/internal/tmux"
)

// AttentionKey is the attention for a backend that fails.
const AttentionKey = "windows"

// How often the windows are looked at, and how long after a backend has failed.
const lookEvery, retryAfter = time.Second, time.Minute

// Watchdog is the daemon's part that has a Keeper tend the windows, off the
// daemon's own goroutine.
type Watchdog struct {
	Keeper *Keeper
	Book   *ledger.Book
	// Quit stops the swarm, and Poke asks for a Step. Both are called from another goroutine.
	Quit func() error
	Poke func()

	due     time.Time
	job     background.Job[error]
	tending sync.WaitGroup
}

// Step does what is due, and returns how long until more may be.
func (w *Watchdog) Step(server tmux.Runner, now time.Time) time.Duration {
	if err, ended := w.job.Result(); ended && err == nil {
		w.due = now.Add(lookEvery)
		w.Book.Clear(AttentionKey)
	} else if ended {
		w.due = now.Add(retryAfter)
		w.Book.Flag(ledger.Attention{Key: AttentionKey, Text: err.Error(), Command: variable + "=" + none + " swarm"})
	}
	switch {
	case now.Before(w.due):
		return w.due.Sub(now)
	case w.job.Running():
		return lookEvery
	}
	if sessions, err := listSessions(server); err == nil { // else the supervisor connects again
		w.tending.Add(1)
		w.job.Start(func() error { return w.tend(sessions) }, w.Poke)
	}
	return lookEvery
}

func (w *Watchdog) tend(sessions map[string]Session) error {
	defer w.tending.Done()
	quit, err := w.Keeper.tend(sessions)
	if quit {
		return w.Quit()
	}
	return err
}

// Close waits until a window that is being opened is on record.
func (w *Watchdog) Close() { w.tending.Wait() }
