package plan

import (
	"encoding/json"

	"swarmforge/internal/journal"
)

// Event is the journal's record of a plan's milestone. Its ID is the plan's
// name, its Text the goal, and its Data a Milestone.
const Event journal.Type = "plan"

// The kinds of Event.
const (
	Began       = "started"
	PassedPhase = "phase"    // every task of the phase has landed
	Completed   = "finished" // every task has; an edit may add more
	Dropped     = "dropped"  // the person gave it up unfinished
)

// Milestone is the Data of an Event.
type Milestone struct {
	Strategy string `json:"strategy,omitempty"`
	Phase    int    `json:"phase,omitempty"`
	// Tasks are the full names of those of the phase, or else of the plan.
	Tasks []string `json:"tasks"`
}

// MilestoneOf returns the Data of an Event.
func MilestoneOf(e journal.Event) (m Milestone) {
	_ = json.Unmarshal(e.Data, &m) // damaged data is an empty milestone
	return m
}
