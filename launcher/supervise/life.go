package supervise

import (
	"fmt"
	"slices"
	"strings"
	"time"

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
	// launching is set until a new process is seen to run; waiting is set if it
	// was blocked at the last look.
	launching, waiting bool

	// mourned is set once the present death is accounted for.
	mourned bool
	crashes []time.Time
	// due is when to start it, if that has been decided.
	due time.Time
	// anew is set if that start is for another task.
	anew bool
	// ending is closed when what is left of the last process is gone.
	ending chan struct{}
}

// found takes note of the agent's pane, which is zero if it has none.
func (w *watcher) found(p agent.Pane) {
	if p.ID != "" && w.sight.at.IsZero() && !w.life.launching { // an earlier daemon started it
		w.sight.prompt = parsePrompt(p.Prompt)
		w.sight.due = true
		w.life.mourned = p.Dead && slices.Contains([]string{Stopped, Crashed}, w.book.Role(w.member.Name).State)
	}
	if w.pane = p; p.ID != "" && !p.Dead {
		w.life.alive = w.now()
	}
}

// keepAlive starts the agent if that is called for, and reports whether it runs.
func (w *watcher) keepAlive(in post.Inbox) (bool, error) {
	l, now := &w.life, w.now()
	if l.due.IsZero() {
		if w.pane.ID != "" && !w.pane.Dead || l.launching && w.listed.IsZero() {
			return !w.listed.IsZero(), nil
		}
		if err := w.mourn(); err != nil || w.pane.Dead && !l.mourned {
			return false, err
		}
		if l.due.IsZero() && !w.needed(in) {
			return false, nil
		}
		if l.due.IsZero() {
			l.due = now
		}
	}
	if wait := max(l.due.Sub(now), w.nextStart.Sub(now)); wait > 0 {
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
	engaged := in.Next != nil || in.Holding != nil
	halted := w.halted()
	switch {
	case r.State == Crashed && strings.HasPrefix(r.Detail, downPrefix):
		w.attend(in, "keeps crashing, and is "+r.Detail, "restart")
		return false
	case r.State == Stopped && r.Detail == quit:
		if in.Latest.After(r.Since.Add(-2*pulse)) && in.Latest.After(w.life.started) && !halted {
			return true
		}
		if engaged && !halted {
			w.attend(in, "was quit with work unfinished", "restart")
		}
		return false
	case w.member.Lazy && (!engaged || halted):
		w.setState(Stopped, Lazy)
		return false
	}
	return true
}

// mourn accounts for a dead pane: a quit, or a crash that earns a restart.
func (w *watcher) mourn() error {
	l := &w.life
	if !w.pane.Dead || l.mourned {
		return nil
	}
	if w.pane.Status < 0 && w.now().Sub(l.alive) < 2*pulse {
		// tmux 3.3a can miss an exit until another child of its own ends.
		_, err := w.tmux.Run(tmux.Command{"run-shell", "-b", "true"})
		w.relist()
		return err
	}
	output, err := tmux.LastOutput(w.tmux, w.pane.ID, 5)
	if err != nil {
		return err
	}
	if !l.launching && (w.pane.Status == 0 || w.pane.Status == interrupted) {
		l.mourned = true
		w.setState(Stopped, quit)
		w.book.Clear(attentionKey(w.member.Name))
		return nil
	}
	w.crashed(fmt.Sprintf("exit status %d; last output: %s", w.pane.Status, text.Cut(text.Line(output), 600)))
	return nil
}

func (w *watcher) crashed(how string) {
	l, now := &w.life, w.now()
	l.mourned, l.launching, l.due = true, false, time.Time{}
	l.crashes = append(slices.DeleteFunc(l.crashes, func(t time.Time) bool { return now.Sub(t) > crashWindow }), now)
	if len(l.crashes) >= w.member.Limits.Crashes {
		w.setState(Crashed, downPrefix+how)
		return
	}
	w.setState(Crashed, how)
	l.due = now
	if now.Sub(l.started) < healthy {
		l.due = now.Add(min(125*time.Millisecond<<min(len(l.crashes)-1, 8), healthy) - 125*time.Millisecond)
	}
}
