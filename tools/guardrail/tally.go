package guardrail

import (
	"fmt"
	"math"
	"time"

	"swarmforge/adapters/transcript"
	"swarmforge/constitution"
)

// longestThought is the most of a pause between two calls that counts as
// active. A log does not say whether the agent was thinking or had stopped.
const longestThought = 5 * time.Minute

// tally is what an agent has done on its work.
type tally struct {
	calls  int
	active time.Duration
	// streaks are by conversation, since those of subagents interleave.
	streaks map[string]*streak

	last    time.Time // up to which active is counted
	pause   time.Duration
	running bool // the last event was a call
}

type streak struct {
	identity        uint64
	repeats, errors int
}

func newTally(since time.Time) tally { return tally{last: since, streaks: map[string]*streak{}} }

func (t *tally) add(e transcript.Event) {
	t.pass(e.Time, e.Kind != transcript.RateLimit)
	t.running, t.pause = e.Kind == transcript.Call, 0
	s := t.streaks[e.Conversation]
	if s == nil {
		s = &streak{}
		t.streaks[e.Conversation] = s
	}
	switch {
	case e.Kind == transcript.Call && !e.Waits:
		if t.calls++; s.identity != e.Identity {
			s.identity, s.repeats = e.Identity, 0
		}
		s.repeats++
	case e.Kind == transcript.Result && e.Failed:
		s.errors++
	case e.Kind == transcript.Result:
		s.errors = 0
	}
}

// pass lets the time until then go by, in which the agent was working or not.
func (t *tally) pass(then time.Time, working bool) {
	gap := then.Sub(t.last)
	if gap <= 0 {
		return
	}
	t.last = then
	if !working {
		return
	}
	if !t.running {
		gap = min(gap, longestThought-t.pause)
		t.pause += gap
	}
	t.active += gap
}

// rail is one guardrail, and how near to it an agent is.
type rail struct {
	name        string // its key in the settings
	unit        string
	used, limit int
	stops       bool
}

func (r rail) reached() bool { return r.limit > 0 && r.used >= r.limit }
func (r rail) halfway() bool { return r.limit > 0 && r.used >= r.limit-r.limit/2 }

func (r rail) String() string { return fmt.Sprintf("%d %s", r.limit, r.unit) }

func (t *tally) rails(l constitution.Limits) []rail {
	var repeats, errors int
	for _, s := range t.streaks {
		repeats, errors = max(repeats, s.repeats), max(errors, s.errors)
	}
	return []rail{
		{"repeats", "identical calls in a row", repeats, l.Repeats, true},
		{"tool_calls", "tool calls", t.calls, l.ToolCalls, true},
		{"errors", "failed calls in a row", errors, l.Errors, l.StopOnErrors},
		{"minutes", "active minutes", int(t.active / time.Minute), l.Minutes, l.StopOnMinutes},
	}
}

// scale returns the limits for a batch whose items have these budget headers.
// Calls and minutes add up. A loop is no less a loop in a batch.
func scale(l constitution.Limits, budgets []string) constitution.Limits {
	sum := func(limit func(constitution.Limits) int) (total int) {
		for _, budget := range budgets {
			n := limit(l.With(budget))
			if n == 0 {
				return 0
			}
			total += min(n, math.MaxInt32)
		}
		return total
	}
	l.ToolCalls, l.Minutes = sum(func(l constitution.Limits) int { return l.ToolCalls }), sum(func(l constitution.Limits) int { return l.Minutes })
	return l
}
