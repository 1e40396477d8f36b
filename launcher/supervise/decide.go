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
)

// situation is all that a decision about a running agent rests on.
type situation struct {
	now    time.Time
	limits constitution.Limits
	inbox  post.Inbox
	sight  sight
	call   call

	halted      bool // by a pause or a budget
	waiting     bool // on the person
	outdated    bool // it runs on an older conf or older rules
	stale       bool // its next task needs another conversation
	submitDelay time.Duration
}

type act int

const (
	nothing act = iota
	wake        // type the wake text
	submit      // press Enter on the wake text
	restart     // start the agent again, in the conversation that fits
	renew       // start it again for another task
)

// decision is what to do about an agent, and what to tell the person.
type decision struct {
	act   act
	why   string
	again time.Duration // look again within this time, if set
	// trouble is for the attention list, and remedy the swarm command for it.
	trouble, remedy string
}

// decide is the whole policy for a running agent.
func decide(s situation) decision {
	why, state := s.call.reason(s.inbox), s.sight.state
	steady := s.now.Sub(s.sight.since)
	engaged := why != "" || s.inbox.Holding != nil
	switch {
	case s.outdated && !s.inbox.Working && (state == adapters.Idle || state == adapters.Unknown || state == adapters.Starting):
		return decision{act: restart}
	case state == adapters.Dialog && steady >= settle && (engaged || !s.sight.guessed):
		return decision{trouble: "asks: " + s.sight.detail, remedy: "attach"}
	case state == adapters.Busy && !s.inbox.Working && s.now.Sub(s.sight.progressed) >= s.limits.StallAfter.Duration:
		return decision{trouble: fmt.Sprintf("is busy, but its screen has not changed for %v", s.limits.StallAfter), remedy: "attach"}
	case s.halted, s.inbox.Working:
		return decision{}
	case state == adapters.Drafting && s.sight.ours && (why != "" || s.call.unsent):
		return s.finishWake(steady)
	case state == adapters.RateLimited && s.now.Before(s.sight.limitedUntil):
		return decision{}
	case state == adapters.RateLimited && engaged:
		return s.attempt(resume)
	case state == adapters.Idle && why != "" && s.stale:
		return decision{act: renew}
	case state == adapters.Idle && why != "":
		return s.attempt(why)
	case state == adapters.Idle && engaged:
		return s.remind(steady)
	case state == adapters.Busy && why != "":
		return decision{again: 2 * soon}
	case state != adapters.Busy && state != adapters.Dialog && engaged:
		return s.blocked(why, steady)
	}
	return decision{}
}

// attempt wakes an idle agent, with back-off, until the attempts run out. Mail
// that comes after that earns one more.
func (s situation) attempt(why string) decision {
	c := s.call
	if c.attempts == 0 {
		return decision{act: wake, why: why}
	}
	backoff := min(s.limits.RetryAfter.Duration<<min(c.attempts-1, 16), maxBackoff)
	spent := c.attempts > s.limits.Retries
	if left := c.last.Add(backoff).Sub(s.now); left > 0 && c.attempts <= s.limits.Retries+1 {
		return decision{again: left}
	}
	d := decision{act: wake, why: why}
	if spent {
		d.trouble, d.remedy = "does not pick up its mail when woken", "wake"
		if !s.inbox.Latest.After(c.last) || s.now.Sub(c.last) < backoff {
			d.act = nothing
		}
	}
	return d
}

// finishWake submits a wake that stands alone in the prompt.
func (s situation) finishWake(steady time.Duration) decision {
	since := s.now.Sub(s.call.last)
	switch {
	case s.call.unsent && since < s.submitDelay:
		return decision{again: s.submitDelay - since}
	case s.call.unsent:
		return decision{act: submit}
	case s.call.attempts > s.limits.Retries:
		return decision{trouble: "does not submit the wake in its prompt", remedy: "attach"}
	case min(steady, since) < settle<<max(s.call.attempts-1, 0):
		return decision{again: 2 * soon}
	}
	return decision{act: submit}
}

// remind prods an agent that rests with a task in process.
func (s situation) remind(idle time.Duration) decision {
	quiet := min(idle, s.now.Sub(s.call.last), s.now.Sub(s.inbox.Seen))
	switch {
	case s.waiting, quiet < s.limits.RemindAfter.Duration:
		return decision{}
	case s.call.reminders < s.limits.Reminders:
		return decision{act: wake, why: reminder}
	}
	return decision{trouble: "is idle with its work unfinished", remedy: "attach"}
}

// blocked waits on a prompt that is not known to be empty, and tells the person
// if that lasts.
func (s situation) blocked(why string, steady time.Duration) decision {
	patience, d := s.limits.StallAfter.Duration, decision{}
	if why != "" {
		patience, d.again = 2*s.limits.RetryAfter.Duration, 4*soon
	}
	if s.call.unsent && s.now.Sub(s.call.last) < settle {
		d.again = soon / 5
	}
	switch {
	case steady < patience, s.waiting && why == "":
	case s.sight.state == adapters.Drafting:
		d = decision{trouble: "has work waiting behind a draft in its prompt", remedy: "attach"}
	default:
		d = decision{trouble: "has work waiting, but its screen is not known to be an empty prompt", remedy: "attach"}
	}
	return d
}
