package supervise

import (
	"time"

	"swarmforge/adapters"
	"swarmforge/handoff/post"
)

// Reasons for a wake, as the journal records them.
const (
	mail     = "mail"
	resume   = "resume" // after a restart or a rate limit, or with a result
	reminder = "reminder"
)

// call is the effort to get an agent to its work. A pickup ends it.
type call struct {
	// owed is since when the agent needs a wake though no mail is new.
	owed time.Time
	// attempts counts the wakes that nothing has come of, and reminders those
	// about work in hand. last is when either was last typed.
	attempts, reminders int
	last                time.Time
	// unsent is set between a wake's text and its CR.
	unsent bool
	// byArgument is set if the last wake was on the agent's command line.
	byArgument bool
	// rested is set if the agent ended its turn while its command still ran.
	rested bool
}

// owe notes that the agent has work to go on with.
func (c *call) owe(now time.Time) { *c = call{owed: now, unsent: c.unsent} }

// update notes what the agent has done about its work since the last step.
func (c *call) update(in post.Inbox, state adapters.State, now time.Time) {
	switch {
	case in.Working:
		c.rested = state == adapters.Idle
	case c.rested && in.Result, in.Unfinished && c.owed.IsZero():
		c.owe(now)
	case !c.owed.IsZero() && in.Seen.After(c.owed) && !in.Unfinished && (c.attempts > 0 || state == adapters.Busy):
		c.answered() // it has run a command since, which showed it the work
	default:
		c.rested = false
	}
	if c.reason(in) == "" && !c.unsent && state != adapters.RateLimited && state != adapters.Busy {
		c.attempts = 0
	}
	if in.Holding == nil {
		c.reminders = 0
	}
}

// answered ends the call. Text that was typed still has to leave the prompt.
func (c *call) answered() { *c = call{last: c.last, unsent: c.unsent} }

// reason returns why the agent needs a wake now, or "". One that holds a task
// needs none for new mail, which `swarm done` will show it.
func (c *call) reason(in post.Inbox) string {
	switch {
	case in.Working:
		return ""
	case in.Aside, in.Next != nil && in.Holding == nil:
		return mail
	case !c.owed.IsZero():
		return resume
	}
	return ""
}

// placed notes a wake's text, and whether a CR went with it.
func (c *call) placed(now time.Time, why string, submitted bool) {
	c.last, c.unsent, c.byArgument = now, !submitted, false
	if why == reminder {
		c.reminders++
	} else {
		c.attempts++
	}
}

// submitted notes a CR. One that repairs a wake counts as a wake of its own.
func (c *call) submitted(now time.Time) {
	if !c.unsent {
		c.attempts++
	}
	c.last, c.unsent = now, false
}

// finishing reports whether a wake's text was typed just now and awaits its CR.
func (c *call) finishing(now time.Time) bool { return c.unsent && now.Sub(c.last) < settle }
