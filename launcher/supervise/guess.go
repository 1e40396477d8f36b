package supervise

import (
	"time"

	"swarmforge/adapters"
	"swarmforge/handoff/post"
	"swarmforge/internal/proc"
	"swarmforge/internal/tmux"
	"swarmforge/launcher/agent"
)

// stillness is how long a screen that is not understood must stand still.
const stillness = 300 * time.Millisecond

// baffles reports whether the adapter's reading leaves us to guess. It takes a
// blank screen for a start, which a program that waits for input has got past.
// A CLI that is starting reads too, for a moment, and may next open a dialog
// that would take what we type.
func (s *sight) baffles(read adapters.State, generic bool, now time.Time) bool {
	switch {
	case s.prompt.Needless:
		return false
	case read == adapters.Unknown: // which a known CLI's first, half-drawn screen is too
		return generic || s.guessed || s.activity == proc.Reading || s.calm(now) > slowStart
	case read != adapters.Starting:
		return false
	case adapters.PlainText(s.screen) == "" && (s.guessed || s.activity == proc.Reading && s.calm(now) >= settle):
		return true
	}
	return s.calm(now) > 4*slowStart
}

// doubt holds back a guess that a known CLI asks a question, until its screen has
// stood for long. On a busy machine, a frame that is half drawn can stand for
// seconds, and codex's then ends in "? for shortcuts".
func (s *sight) doubt(guess adapters.Reading, generic bool, now time.Time) adapters.Reading {
	if guess.State == adapters.Dialog && !generic && now.Sub(s.changed) < 4*slowStart {
		return adapters.Reading{State: adapters.Starting}
	}
	return guess
}

// calm returns how long the program has neither drawn nor been seen to run.
func (s *sight) calm(now time.Time) time.Duration { return min(now.Sub(s.changed), now.Sub(s.ran)) }

// still reports whether the program has come to rest. A prompt says so itself;
// a blank line, which any output ends in, needs the word of the system.
func (s *sight) still(now time.Time, cooked bool) bool {
	switch {
	case s.activity == proc.Reading && cooked:
		return true
	case adapters.CursorLine(s.screen) != "":
		return now.Sub(s.changed) >= stillness
	case s.activity == proc.Sleeping:
		return s.calm(now) >= slowStart
	}
	return s.calm(now) >= stillness
}

// guess reads a screen by the prompt that was learned from it.
func (w *watcher) guess(in post.Inbox, now time.Time) (adapters.Reading, error) {
	s := &w.sight
	still := s.still(now, proc.TerminalAt(w.pane.TTY).Cooked)
	if shown := promptOn(s.screen); !w.call.unsent && s.prompt.yieldsTo(shown, still) && !adapters.ShowsQuestion(s.screen) {
		typed, err := tmux.LastTyped(w.tmux, w.pane.Session)
		if err == nil && typed.Before(s.changed.Add(-time.Second)) { // else it may hold a draft
			shown.Sure = s.activity == proc.Reading
			err = w.learn(shown)
		}
		if err != nil {
			return adapters.Reading{}, err
		}
	}
	r := s.prompt.read(s.screen, still, w.wakeText())
	switch {
	case r.State == adapters.Idle && w.call.unsent && adapters.PlainText(s.screen) == "" && now.Sub(w.call.last) >= stillness:
		// It shows nothing at all: not what is typed, and so no question either.
		r = adapters.Reading{State: adapters.Drafting, Draft: w.wakeText()}
	case r.State == adapters.Unknown && in.Holding != nil && (s.activity == proc.Running || s.activity == proc.Sleeping):
		r.State = adapters.Busy // a silent stretch of its turn
	case !still && in.Holding == nil:
		w.pace = soon // to know it idle by the time that mail comes
	}
	return r, nil
}

// learn keeps a prompt, and stores it with the pane for a later daemon.
func (w *watcher) learn(p emptyPrompt) error {
	if p == w.sight.prompt {
		return nil
	}
	w.sight.prompt = p
	_, err := w.tmux.Run(agent.NotePrompt(w.pane.ID, p.String()))
	return err
}
