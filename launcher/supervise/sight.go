package supervise

import (
	"hash/fnv"
	"strings"
	"time"
	"unicode"

	"swarmforge/adapters"
	"swarmforge/handoff/post"
	"swarmforge/internal/proc"
	"swarmforge/internal/text"
	"swarmforge/internal/tmux"
	"swarmforge/launcher/agent"
)

const (
	// quiet is how long a screen that is not understood must stand still.
	quiet = 300 * time.Millisecond
	// slowStart is how long a program may take to show that it waits for input.
	slowStart = 3 * time.Second
)

// sight is what an agent's screen has shown.
type sight struct {
	state  adapters.State
	detail string
	since  time.Time // of the state
	// ours is set if the prompt holds the wake text and nothing else.
	ours bool
	// guessed is set if the state comes from the learned prompt, not the adapter.
	guessed bool

	at     time.Time // of the last look
	due    bool      // the next step must look
	screen adapters.Screen
	// changed is when anything last changed; progressed leaves out clocks and spinners.
	changed, progressed time.Time
	words               uint64

	limit        string // the rate limit's message
	limitedUntil time.Time

	prompt emptyPrompt
	// proved is set once the agent has taken mail, and known once its adapter has
	// read its screen. Either ends the learning.
	proved, known bool
}

// look reads the screen if it may have changed, or if a wake depends on it.
func (w *watcher) look(in post.Inbox, wanted bool) error {
	now, s := w.now(), &w.sight
	age := now.Sub(s.at)
	// tmux tells when a pane last printed only to the second.
	printed := !w.pane.Activity.Before(s.at.Truncate(time.Second))
	settling := s.guessed && s.state == adapters.Busy && (in.Holding == nil || age > time.Second)
	if settling {
		w.within(soon)
	}
	switch {
	case s.due, w.life.launching, w.call.unsent && now.Sub(w.call.last) < settle && age >= soon/10:
	case wanted && (s.state == adapters.Idle && w.call.attempts == 0 || age >= soon):
	case settling && age >= soon, printed && age >= pulse, s.state == adapters.Starting && age >= pulse:
	default:
		return nil
	}

	captured, err := tmux.Capture(w.tmux, w.pane.ID)
	if err != nil {
		w.relist() // the pane may be gone
		return err
	}
	screen := adapters.Screen{
		Text: captured.Text, Title: captured.Title, PID: w.pane.PID,
		CursorX: captured.CursorX, CursorY: captured.CursorY, Width: captured.Width, Height: captured.Height,
	}
	s.see(screen, now)
	r := w.read(screen, now)
	if w.life.launching && !w.launched(r.State, now) {
		return nil
	}
	s.guessed = r.State == adapters.Unknown || r.State == adapters.Starting && now.Sub(s.changed) > 2*slowStart
	s.known = s.known || r.State == adapters.Idle
	if s.guessed {
		if r, err = w.guess(now); err != nil {
			return err
		}
	}
	w.note(r, now)
	return nil
}

func (s *sight) see(screen adapters.Screen, now time.Time) {
	s.at, s.due = now, false
	if screen == s.screen {
		return
	}
	s.screen, s.changed = screen, now
	sum := fnv.New64a()
	sum.Write([]byte(strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) {
			return c
		}
		return -1
	}, clocks().ReplaceAllString(adapters.PlainText(screen), ""))))
	if words := sum.Sum64(); words != s.words {
		s.words, s.progressed = words, now
	}
}

// read asks the adapter, and lets the CLI's own signal overrule an idle look.
func (w *watcher) read(screen adapters.Screen, now time.Time) adapters.Reading {
	r := w.adapter.Read(screen, now)
	if r.State == adapters.Idle || r.State == adapters.Unknown {
		launch := w.spec.Launch
		launch.Conversation = w.book.Role(w.member.Name).Conversation.ID
		if signal, ok := w.adapter.Signal(w.pane.PID, launch); ok && (signal == adapters.Busy || signal == adapters.Dialog) {
			r.State, w.sight.due = signal, true // the signal may change with no output
		}
	}
	return r
}

// launched reports whether a new agent is seen to run, rather than to be on its
// way to an early exit.
func (w *watcher) launched(state adapters.State, now time.Time) bool {
	l := &w.life
	age := now.Sub(l.started)
	if !proc.Alive(w.pane.PID) {
		w.relist()
		return false
	}
	waiting := proc.Waiting(w.pane.PID)
	switch {
	case state != adapters.Starting && state != adapters.Unknown:
	case waiting && l.waiting && w.sight.changed.Before(now):
	case age > slowStart:
	default:
		l.waiting = waiting
		w.within(min(age/8+2*time.Millisecond, soon))
		return false
	}
	l.launching = false
	return true
}

// guess reads a screen by the prompt that was learned from it.
func (w *watcher) guess(now time.Time) (adapters.Reading, error) {
	s := &w.sight
	still := now.Sub(s.changed) >= quiet
	if shown := promptOn(s.screen); !s.proved && !s.known && !w.call.unsent && s.prompt.yieldsTo(shown, still) && !adapters.ShowsQuestion(s.screen) {
		typed, err := tmux.LastTyped(w.tmux, w.pane.Session)
		if err == nil && typed.Before(s.changed.Add(-time.Second)) {
			s.prompt = shown
			_, err = w.tmux.Run(agent.NotePrompt(w.pane.ID, shown.String()))
		}
		if err != nil {
			return adapters.Reading{}, err
		}
	}
	return s.prompt.read(s.screen, still, w.office.Team.Config.WakeText()), nil
}

// note keeps a reading.
func (w *watcher) note(r adapters.Reading, now time.Time) {
	s := &w.sight
	s.ours = r.State == adapters.Drafting && squeeze(r.Draft) == squeeze(w.office.Team.Config.WakeText())
	if r.State != s.state {
		s.state, s.since, s.progressed = r.State, now, now
	}
	s.detail = text.Cut(text.Line(r.Detail), 160)
	switch {
	case r.State == adapters.Dialog && s.detail == "":
		s.detail = "a question"
	case r.State == adapters.Idle:
		s.limitedUntil = time.Time{}
	case r.State == adapters.RateLimited && s.limitedUntil.IsZero():
		s.limitedUntil = now.Add(w.member.Limits.RateLimitWait.Duration)
		if !r.ResetAt.IsZero() && r.Detail != s.limit { // else it is the message of the last limit
			s.limitedUntil = r.ResetAt
		}
		s.limit = r.Detail
		if r := w.book.Role(w.member.Name); len(r.Mail) > 0 && !w.call.owed {
			w.call.owed, w.call.owedSince = true, now
		}
	}
}

// squeeze drops the white space, which a prompt's wrapping moves.
func squeeze(s string) string { return strings.Join(strings.Fields(s), "") }
