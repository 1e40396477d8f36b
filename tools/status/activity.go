package status

import (
	"swarmforge/adapters"
	"swarmforge/launcher/supervise"
)

// Activity is a role's state in the four words that every view shares.
type Activity string

// The activities.
const (
	Working Activity = "working"
	Waiting Activity = "waiting" // for mail
	Blocked Activity = "blocked" // on the person, a rate limit or a crash
	Stopped Activity = "stopped"
)

// Activities lists them in the order in which views count them.
var Activities = [...]Activity{Working, Waiting, Blocked, Stopped}

// ActivityOf sums up an agent's state, whether it holds mail, and whether the
// attention list names it.
func ActivityOf(state string, holding, flagged bool) Activity {
	switch s := adapters.State(state); {
	case s == adapters.Busy:
		return Working
	case s == adapters.Dialog, s == adapters.RateLimited, s == supervise.Crashed, flagged:
		return Blocked
	case s == supervise.Stopped:
		return Stopped
	case holding:
		return Working
	}
	return Waiting
}

// Mark is one character for the activity, which needs no colour to be told apart.
func (a Activity) Mark() string {
	switch a {
	case Working:
		return "●"
	case Waiting:
		return "○"
	case Blocked:
		return "!"
	}
	return "·"
}

// Count returns how many of roles have the activity.
func (a Activity) Count(roles []Role) (n int) {
	for _, r := range roles {
		if r.Activity == a {
			n++
		}
	}
	return n
}
