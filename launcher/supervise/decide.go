package supervise

import (
	"fmt"
	"time"

	"swarmforge/adapters"
	"swarmforge/constitution"
	"swarmforge/handoff/post"
)

const (
	// soon is the pace at which a screen is read while a wake waits on it.
	soon = 50 * time.Millisecond
	// settle is how long a CLI has to submit a wake, or to close a dialog itself.
	settle = time.Second
	// maxBackoff bounds the wait between two wakes.
	maxBackoff = 5 * time.Minute
	// longStart is how long a CLI may take to start on a busy machine.
	longStart = 2 * time.Minute
	// longLimit is the longest rate limit that is waited out without a word.
	longLimit = 6 * time.Hour
	// longCommand is how many times Limits.StallAfter an agent's own swarm
	// command may run, gates included.
	longCommand = 4
)

// situation is all that a decision about a running agent rests on.
type situation struct {
	now    time.Time
	limits constitution.Limits
	inbox  post.Inbox
	sight  sight
	call   call
	cut    cut

	halted      bool // by a pause or a budget
	waiting     bool // on the person, with work in hand
	outdated    bool // it runs on an older conf or older rules
	stale       bool // its next mail needs another conversation
	submitDelay time.Duration
}

type act int

const (
	nothing   act = iota
	wake          // type the wake text
	submit        // press Enter on the wake text
	interrupt     // end the running turn
	restart       // start the agent again, in the conversation that fits
)

// decision is what to do about an agent, and what to tell the person.
type decision struct {
	act   act
	why   string        // the reason for a wake
	again time.Duration // look again within this time, if set
	// trouble is for the attention list, and remedy the swarm command for it.
	trouble, remedy string
}

// decide is the whole policy for a running agent.
func decide(s situation) decision {
	why, state := s.call.reason(s.inbox), s.sight.state
	engaged := why != "" || s.inbox.Holding != nil
	stall := s.limits.StallAfter.Duration
	switch {
	case state == adapters.Dialog && s.steady() >= settle && (engaged || !s.sight.guessed):
		return decision{trouble: "asks: " + s.sight.detail, remedy: "attach"}
	case s.inbox.Working && s.now.Sub(s.inbox.Seen) >= longCommand*stall:
		return decision{trouble: fmt.Sprintf("has been in one swarm command for over %v", longCommand*stall), remedy: "attach"}
	case s.inbox.Working:
		return decision{}
	case state == adapters.Busy && s.cut.wanted():
		return s.endTurn()
	case state == adapters.Busy && s.now.Sub(s.sight.progressed) >= stall:
		return decision{trouble: fmt.Sprintf("is busy, but its screen has not changed for %v", stall), remedy: "attach"}
	case s.outdated && s.replaceable():
		return decision{act: restart}
	case s.sight.ours && (s.call.unsent || engaged && !s.halted):
		return s.finishWake()
	case s.halted, !engaged:
		return decision{}
	case state == adapters.RateLimited:
		return s.outwaitLimit()
	case state == adapters.Idle && why == "":
		return s.remind()
	case state == adapters.Idle && s.stale:
		return decision{act: restart}
	case state == adapters.Idle:
		return s.attempt(why)
	case state == adapters.Busy && why != "":
		return decision{again: soon}
	case state == adapters.Busy, state == adapters.Dialog:
		return decision{}
	}
	return s.blocked(why)
}

// steady returns how long the agent has been in its state.
func (s situation) steady() time.Duration { return s.now.Sub(s.sight.since) }

// quiet returns how long it is since the state changed or anything was typed.
func (s situation) quiet() time.Duration { return min(s.steady(), s.now.Sub(s.call.last)) }

// replaceable reports whether ending the agent would lose no turn and no draft.
func (s situation) replaceable() bool {
	switch s.sight.state {
	case adapters.Idle, adapters.RateLimited, adapters.Starting:
		return true
	case adapters.Unknown:
		return s.inbox.Holding == nil
	}
	return false
}

// attempt wakes an idle agent, with back-off, until the attempts run out. Mail
// that comes after that earns one more.
func (s situation) attempt(why string) decision {
	c, d := s.call, decision{act: wake, why: why}
	// A program that does not look like its CLI may ignore that CLI's arguments too.
	if c.attempts == 0 || c.byArgument && s.sight.guessed {
		return d
	}
	left := min(s.limits.RetryAfter.Duration<<min(c.attempts-1, 16), maxBackoff) - s.quiet()
	if left > 0 && c.attempts <= s.limits.Retries+1 {
		return decision{again: left}
	}
	if c.attempts > s.limits.Retries {
		d.trouble, d.remedy = "does not pick up its mail when woken", "wake"
		if left > 0 || !s.inbox.Latest.After(c.last) {
			d.act, d.why = nothing, ""
		}
	}
	return d
}

// finishWake submits a wake that stands alone in the prompt.
func (s situation) finishWake() decision {
	left := s.submitDelay - s.now.Sub(s.call.last)
	if !s.call.unsent { // the CLI took the CR for a new line, or lost it
		left = settle<<min(max(s.call.attempts-1, 0), 8) - s.quiet()
	}
	switch {
	case left > 0:
		return decision{again: min(left, soon)}
	case !s.call.unsent && s.call.attempts > s.limits.Retries:
		return decision{trouble: "does not submit the wake in its prompt", remedy: "attach"}
	}
	return decision{act: submit}
}

// endTurn interrupts a turn until it ends, or the tries run out.
func (s situation) endTurn() decision {
	every := interruptEvery
	if s.sight.draft != "" {
		every = interruptDraftEvery
	}
	switch left := every - s.now.Sub(s.cut.last); {
	case left > 0:
		return decision{again: left}
	case s.cut.tries >= maxInterrupts:
		return decision{trouble: "could not be interrupted, and still runs", remedy: "attach"}
	}
	return decision{act: interrupt}
}

// outwaitLimit wakes the agent each time that its rate limit may be over. It
// never gives up, since a refused request is free and a limit can last all night.
func (s situation) outwaitLimit() decision {
	var d decision
	switch left := s.sight.limit.until.Sub(s.now); {
	case left > 0:
		d.again = left
	case s.stale:
		d.act = restart
	default:
		d.act, d.why = wake, resume
	}
	if s.call.attempts > s.limits.Retries || d.again > longLimit {
		d.trouble, d.remedy = "is still rate-limited: "+s.sight.detail, "wake"
	}
	return d
}

// remind prods an agent that rests with a task in process.
func (s situation) remind() decision {
	switch {
	case s.waiting, min(s.quiet(), s.now.Sub(s.inbox.Seen)) < s.limits.RemindAfter.Duration:
		return decision{}
	case s.call.reminders < s.limits.Reminders:
		return decision{act: wake, why: reminder}
	}
	return decision{trouble: "is idle with its work unfinished", remedy: "attach"}
}

// blocked waits on a prompt that is not known to be empty, and tells the person
// if that lasts.
func (s situation) blocked(why string) decision {
	patience, d := s.limits.StallAfter.Duration, decision{}
	if why != "" {
		patience, d.again = 2*s.limits.RetryAfter.Duration, 2*soon
	}
	if s.sight.state == adapters.Starting {
		patience = max(patience, longStart)
	}
	switch {
	case s.steady() < patience, s.waiting && why == "":
		return d
	case s.sight.state == adapters.Starting:
		return decision{trouble: "has work waiting, but does not finish starting", remedy: "attach"}
	case s.sight.state == adapters.Drafting:
		return decision{trouble: "has work waiting behind a draft in its prompt", remedy: "attach"}
	}
	return decision{trouble: "has work waiting, but its screen is not known to be an empty prompt", remedy: "attach"}
}
