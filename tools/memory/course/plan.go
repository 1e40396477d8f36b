package course

import (
	"time"

	"swarmforge/internal/journal"
	"swarmforge/tools/memory/learn"
	"swarmforge/tools/plan"
)

// run is a plan that has started.
type run struct {
	Strategy string    `json:"strategy,omitempty"`
	Started  time.Time `json:"started"`
	Phases   int       `json:"phases,omitempty"` // that have passed
}

// Stretch returns the part of a plan that has these tasks. Phase 0 is all of it.
func (t *Tracker) Stretch(name string, phase int, tasks []string) learn.Stretch {
	s := learn.Stretch{Plan: name, Phase: phase, Tasks: tasks}
	if r := t.Plans[name]; r != nil {
		s.Since = r.Started
	}
	return s
}

func (t *Tracker) milestone(e journal.Event) Yield {
	m, r := plan.MilestoneOf(e), t.Plans[e.ID]
	switch {
	case e.Kind == plan.Began:
		t.Plans[e.ID] = &run{Strategy: m.Strategy, Started: e.Time}
		return Yield{}
	case r == nil, e.Kind == plan.Completed && r.Phases == 1: // that phase's retrospective says it all
		return Yield{}
	case e.Kind == plan.PassedPhase:
		r.Phases++
	}
	stretch := t.Stretch(e.ID, m.Phase, m.Tasks)
	return Yield{Review: &stretch}
}

// join makes a task part of its plan, if the swarm itself has sent it out.
func (t *Tracker) join(name string) {
	if of, _ := plan.SplitName(name); t.Plans[of] != nil {
		t.task(name).Plan = of
	}
}
