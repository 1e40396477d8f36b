package conduct

import (
	"fmt"
	"slices"
	"time"

	"swarmforge/handoff"
	"swarmforge/internal/journal"
	"swarmforge/internal/text"
	"swarmforge/tools/plan"
)

// begin gives an accepted plan its branch.
func (c *Conductor) begin(r *run) error {
	if r.Begun {
		return nil
	}
	ref := handoff.PlanRef(r.Plan.Name)
	tip, err := c.repo.Tip(ref)
	if err == nil && tip == "" {
		err = c.repo.SwapRef(ref, r.Base, "")
	}
	if err != nil {
		return fmt.Errorf("create the branch of the plan %s: %w", r.Plan.Name, err)
	}
	return c.announce(r, plan.Began, 0)
}

// passPhases announces each phase that has landed whole, and the plan's end.
func (c *Conductor) passPhases(r *run) error {
	present := r.Phase()
	for _, phase := range r.Plan.Phases() {
		if (present == 0 || phase < present) && !slices.Contains(r.Passed, phase) {
			if err := c.announce(r, plan.PassedPhase, phase); err != nil {
				return err
			}
		}
	}
	if present == 0 && r.Ended.IsZero() {
		return c.announce(r, plan.Completed, 0)
	}
	if present != 0 && !r.Ended.IsZero() { // it was given more tasks
		r.Ended, r.advanced = time.Time{}, true
	}
	return nil
}

// announce journals a milestone. The run notes it as it would after a crash.
func (c *Conductor) announce(r *run, kind string, phase int) error {
	if err := c.save(r); err != nil { // whoever hears of it must find the tasks landed
		return err
	}
	m := plan.Milestone{Strategy: r.Plan.Strategy, Phase: phase}
	for _, t := range r.Plan.Tasks {
		if phase == 0 || t.Phase == phase {
			m.Tasks = append(m.Tasks, r.Plan.TaskName(t.ID))
		}
	}
	e := journal.Event{Time: c.office.Now(), Type: plan.Event, ID: r.Plan.Name, Kind: kind, Text: text.Cut(r.Plan.Goal, 2000)}.With(m)
	c.book.Add(e)
	r.reach(e)
	return c.book.Commit()
}

// reach moves a run past one of its milestones.
func (r *run) reach(e journal.Event) {
	switch phase := plan.MilestoneOf(e).Phase; e.Kind {
	case plan.Began:
		r.Begun = true
	case plan.PassedPhase:
		if r.Passed = append(r.Passed, phase); slices.Contains(r.Plan.PauseAfter, phase) && r.Phase() != 0 {
			r.Pause = phase
		}
	case plan.Completed:
		r.Ended = e.Time
	}
	r.advanced = true
}
