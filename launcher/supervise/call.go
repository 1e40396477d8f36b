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

// call is the effort to get an agent to its mail. A pickup ends it.
type call struct {
	// owed is set when the agent needs a wake though no mail is new.
	owed      bool
	owedSince time.Time
	// attempts counts the wakes that nothing has come of; last is the latest.
	attempts int
	last     time.Time
	// unsent is set between a wake's text and its CR.
	unsent bool

	reminders int
	// rested is set if the agent ended its turn while its command still ran.
	rested bool
}

// owe notes that the agent has work to go on with.
func (c *call) owe(now time.Time) { *c = call{owed: true, owedSince: now} }

// update notes what the agent has done about its work since the last step.
func (c *call) update(in post.Inbox, state adapters.State) {
	switch {
	case in.Working:
		c.rested = state == adapters.Idle
	case c.rested && (in.Result || in.Holding != nil), in.Unfinished && !c.owed:
		c.owe(in.Seen)
	default:
		c.rested = false
	}
	if c.owed && in.Seen.After(c.owedSince) && !in.Unfinished {
		*c = call{}
	}
	if c.reason(in) == "" && !c.unsent {
		c.attempts = 0
	}
	if in.Holding == nil {
		c.reminders = 0
	}
}

// reason returns why the agent needs a wake now, or "". One that holds a task
// needs none for new mail, which `swarm done` will show it.
func (c *call) reason(in post.Inbox) string {
	switch {
	case in.Working:
		return ""
	case in.Aside, in.Next != nil && in.Holding == nil:
		return mail
	case c.owed:
		return resume
	}
	return ""
}

func (c *call) placed(now time.Time, why string, submitted bool) {
	c.last, c.unsent = now, !submitted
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
