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
)

// slowStart is how long a program may take to show that it waits for input.
const slowStart = 3 * time.Second

// sight is what an agent's screen has shown.
type sight struct {
	state  adapters.State
	detail string
	since  time.Time // of the state
	// ours is set if the prompt holds the wake text and nothing else.
	ours  bool
	draft string
	// guessed is set if the state comes from the learned prompt, not the adapter.
	guessed bool
	limit   rateLimit
	// loading is set while a resumed conversation has yet to appear.
	loading bool

	at     time.Time // of the last look
	due    bool      // the next step must look
	screen adapters.Screen
	// changed is when the screen last did. progressed is when its words did,
	// which leaves out clocks and spinners.
	changed, progressed time.Time
	words               uint64

	prompt emptyPrompt
	// activity is the program's at the last look that asked, and ran is when
	// it was last seen running.
	activity proc.Activity
	ran      time.Time
}

// rateLimit is a provider's refusal, and when to try again.
type rateLimit struct {
	message string
	until   time.Time
}

// shouldLook reports whether the screen may have changed, or a wake depends on it.
func (w *watcher) shouldLook(in post.Inbox) bool {
	now, s := w.now(), &w.sight
	age, wanted := now.Sub(s.at), w.call.reason(in) != "" && !w.halted()
	switch {
	case s.due, w.life.launching, w.call.finishing(now), age >= w.pace && w.pace > 0:
		return true
	case wanted && s.state == adapters.Idle && w.call.attempts == 0:
		return true
	case wanted:
		return age >= soon
	}
	// tmux tells when a pane last printed only to the second.
	printed := !w.pane.Activity.Before(s.at.Truncate(time.Second))
	return age >= pulse*9/10 && (printed || s.state == adapters.Starting || s.state == adapters.Busy)
}

// look reads the agent's screen.
func (w *watcher) look(in post.Inbox) error {
	now, s := w.now(), &w.sight
	was := s.activity
	// Before the screen, so that what a waiting program has printed is on it.
	if s.activity = proc.Hidden; w.life.launching || !s.prompt.Needless {
		if s.activity = proc.ActivityOf(w.pane.PID); s.activity == proc.Running {
			s.ran = now
		}
	}
	screen, err := tmux.Capture(w.tmux, w.pane.ID)
	if err != nil {
		return w.lost(err)
	}
	s.see(screen, now)

	r := w.read(now)
	if w.life.launching && !w.launched(r.State, was, now) {
		return nil
	}
	if s.guessed = s.baffles(r.State, w.adapter.Generic(), now); s.guessed {
		r, err = w.guess(in, now)
		r = s.doubt(r, w.adapter.Generic(), now)
	} else if r.State == adapters.Idle || r.State == adapters.Busy {
		err = w.learn(emptyPrompt{Needless: true})
	}
	if err != nil {
		return w.lost(err)
	}
	s.loading = s.loading && !w.adapter.Loaded(s.screen) && now.Sub(w.life.started) < longStart/2
	if s.loading && r.State == adapters.Idle {
		r.State = adapters.Starting
	}
	s.note(r, now, w.wakeText(), w.member.Limits.RateLimitWait.Duration)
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
func (w *watcher) read(now time.Time) adapters.Reading {
	role := w.book.Role(w.member.Name)
	if w.sight.state == "" && role.State == string(adapters.RateLimited) {
		now = role.Since // "in 20 minutes" counts from when an earlier daemon saw it
	}
	r := w.adapter.Read(w.sight.screen, now)
	if r.State == adapters.Idle || r.State == adapters.Unknown {
		launch := w.spec.Launch
		launch.Conversation = role.Conversation.ID
		if signal, ok := w.adapter.Signal(w.pane.PID, launch); ok && (signal == adapters.Busy || signal == adapters.Dialog) {
			r.State, w.pace = signal, pulse // the signal may change with no output
		}
	}
	return r
}

// launched reports whether a new agent is seen to run, rather than to be on its
// way to an early exit. was is its activity at the look before.
func (w *watcher) launched(state adapters.State, was proc.Activity, now time.Time) bool {
	l, s := &w.life, &w.sight
	switch age := now.Sub(l.started); {
	case !proc.Alive(w.pane.PID):
		w.listWithin(soon / 10)
		return false
	case state != adapters.Starting && state != adapters.Unknown:
	case s.activity == proc.Reading:
	case s.activity == proc.Waiting && was == proc.Waiting && s.changed.Before(now):
	case age > slowStart:
	default:
		w.within(min(age/8+2*time.Millisecond, soon))
		return false
	}
	l.launching = false
	return true
}

// note keeps a reading.
func (s *sight) note(r adapters.Reading, now time.Time, wakeText string, limitWait time.Duration) {
	s.draft = r.Draft
	s.ours = r.State == adapters.Drafting && squeeze(r.Draft) == squeeze(wakeText)
	if r.State != s.state {
		s.state, s.since, s.progressed = r.State, now, now
	}
	s.detail = text.Cut(text.Line(r.Detail), 160)
	switch {
	case r.State == adapters.Dialog && s.detail == "":
		s.detail = "a question"
	case r.State == adapters.Idle:
		s.limit = rateLimit{}
	// The same words again name no new time: "resets at 3pm" would mean tomorrow.
	case r.State == adapters.RateLimited && (r.Detail != s.limit.message || s.limit.until.IsZero()):
		s.limit = rateLimit{r.Detail, r.ResetAt}
		if r.ResetAt.IsZero() {
			s.limit.until = now.Add(limitWait)
		}
	}
}

// squeeze drops the white space, which a prompt's wrapping moves.
func squeeze(s string) string { return strings.Join(strings.Fields(s), "") }
