package supervise

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"swarmforge/adapters"
	"swarmforge/handoff/ledger"
	"swarmforge/handoff/post"
	"swarmforge/internal/text"
	"swarmforge/internal/tmux"
	"swarmforge/launcher/agent"
)

const (
	// crashWindow is the time in which Limits.Crashes crashes leave an agent down.
	crashWindow = 15 * time.Minute
	// healthy is how long an agent must run for its next crash to cost no back-off.
	healthy = 10 * time.Second
	// interrupted is the exit status of a program that the person ended with Ctrl-C.
	interrupted = 130

	downPrefix = "down: "
	quit       = "quit; starts again with its next mail"
)

// life is the course of an agent's process.
type life struct {
	started time.Time
	alive   time.Time // when it was last seen so
	// unlisted is set while the watcher's pane is older than the process.
	unlisted bool
	// launching is set until a new process is seen to run.
	launching bool
	// mourned is set once the present death is accounted for.
	mourned bool
	// due is when to start it, if that has been decided.
	due time.Time
	// gone is set if the last process is known to have left nothing behind, and
	// ending is closed when that has been seen to.
	gone   bool
	ending chan struct{}

	record
}

// record is what earlier crashes mean for the next start.
type record struct {
	crashes []time.Time
	// streak counts the crashes since the agent last took mail or ran for long.
	streak int
	// stillborn counts the starts in a row that died before the agent was ready.
	stillborn int
}

func (r *record) forgive() { *r = record{} }

// crash notes a crash after a run of this length, and returns the back-off.
func (r *record) crash(now time.Time, ran time.Duration) time.Duration {
	r.crashes = append(slices.DeleteFunc(r.crashes, func(t time.Time) bool { return now.Sub(t) > crashWindow }), now)
	if ran >= healthy {
		r.streak = 0
	}
	r.streak++
	const unit = 125 * time.Millisecond
	return min(unit<<min(r.streak-1, 8)-unit, healthy)
}

// Down reports whether a role's agent has crashed too often to be started again.
func Down(r *ledger.Role) bool { return r.State == Crashed && strings.HasPrefix(r.Detail, downPrefix) }

func (w *watcher) running() bool { return w.pane.ID != "" && !w.pane.Dead }

// found takes note of the agent's pane, which is zero if it has none.
func (w *watcher) found(p agent.Pane, at time.Time) {
	w.pane, w.life.unlisted = p, false
	if w.life.alive.IsZero() {
		w.adopt()
	} else if w.running() {
		w.life.alive = at
	}
	w.listen()
}

// adopt takes over from an earlier daemon, by what the pane and the ledger say.
func (w *watcher) adopt() {
	l, r := &w.life, w.book.Role(w.member.Name)
	l.alive = w.now()
	l.gone = w.pane.ID == "" && (r.State == "" || r.State == Stopped && r.Detail != quit)
	l.mourned = w.pane.Dead && (r.State == Stopped || r.State == Crashed)
	if r.Detail == Launching && !w.running() { // it was being replaced, so it has not quit
		l.due = w.now()
	}
	w.sight.prompt, w.sight.due = parsePrompt(w.pane.Prompt), true
}

// keepAlive starts the agent if that is called for, and reports whether it runs.
func (w *watcher) keepAlive(in post.Inbox) (bool, error) {
	l := &w.life
	if l.due.IsZero() {
		if l.unlisted || w.running() {
			return !l.unlisted, nil
		}
		if known, err := w.mourn(); !known {
			return false, err
		}
		if l.due.IsZero() && !w.needed(in) {
			return false, nil
		}
		if l.due.IsZero() {
			l.due = w.now()
		}
	}
	if wait := max(l.due.Sub(w.now()), w.nextStart.Sub(w.now())); wait > 0 {
		w.within(wait)
		return false, nil
	}
	if !w.cleared() {
		return false, nil
	}
	return false, w.start(in)
}

// needed reports whether an agent that is not running should be started now.
func (w *watcher) needed(in post.Inbox) bool {
	r := w.book.Role(w.member.Name)
	wanted := (in.Next != nil || in.Holding != nil) && !w.halted()
	switch {
	case Down(r):
		w.attend(in, "keeps crashing, and is "+r.Detail, "restart")
		return false
	case r.State == Stopped && r.Detail == quit:
		// Mail may have come between the exit and our noticing it.
		if wanted && in.Latest.After(r.Since.Add(-2*restingPulse)) && in.Latest.After(w.life.started) {
			return true
		}
		if wanted {
			w.attend(in, "was quit with work unfinished", "restart")
		} else {
			w.rest(quit)
		}
		return false
	case w.member.Lazy && !wanted:
		w.rest(Lazy)
		return false
	}
	return true
}

// rest records that the agent is stopped, and that nothing is wrong with that.
func (w *watcher) rest(why string) {
	w.setState(Stopped, why)
	w.book.Clear(w.key)
}

// mourn accounts for an agent that is not running: it has quit, or crashed and
// earned a restart. It reports false if that is not yet known.
func (w *watcher) mourn() (bool, error) {
	l := &w.life
	switch {
	case w.pane.ID == "" && l.launching:
		w.crashed("its pane was closed as it started")
		return true, nil
	case w.pane.ID == "" || l.mourned:
		return true, nil
	case w.pane.Status < 0 && w.now().Sub(l.alive) < restingPulse+pulse:
		// tmux 3.3a can miss an exit until another child of its own ends.
		_, err := w.tmux.Run(tmux.Command{"run-shell", "-b", "true"})
		w.listWithin(soon / 5)
		return false, err
	case !l.launching && (w.pane.Status == 0 || w.pane.Status == interrupted):
		l.mourned = true
		w.rest(quit)
		return true, nil
	}
	output, err := tmux.LastOutput(w.tmux, w.pane.ID, 5)
	if err != nil {
		return false, w.lost(err)
	}
	said := NoOutput
	if output != "" {
		said = "last output: " + text.Cut(text.Line(output), 600)
	}
	w.crashed(fmt.Sprintf("exit status %d; %s", w.pane.Status, said))
	return true, nil
}

func (w *watcher) crashed(how string) {
	l, now := &w.life, w.now()
	if l.stillborn++; !l.launching && w.sight.state != adapters.Starting {
		l.stillborn = 0
	}
	l.mourned, l.launching = true, false
	l.due = now.Add(l.crash(now, now.Sub(l.started)))
	if len(l.crashes) >= w.member.Limits.Crashes {
		l.due, how = time.Time{}, downPrefix+how
	}
	w.setState(Crashed, how)
}
