package plan

import (
	"fmt"
	"slices"
	"strings"

	"swarmforge/constitution"
	"swarmforge/handoff"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
)

// Scribe is the role that, where a swarm has it off the route, brings the
// documentation up to date after each phase.
const Scribe = "docs"

// closesPhase reports whether the swarm itself added the task, for the Scribe.
func (t Task) closesPhase() bool { return t.AddedBy == handoff.Swarm }

// Written returns the plan in force, less the tasks that the swarm itself added.
func (r *Run) Written() Plan {
	p := r.Plan
	p.Tasks = slices.DeleteFunc(slices.Clone(p.Tasks), Task.closesPhase)
	return p
}

// Revise returns the plan that would be in force after an edit. A task that has
// started stays as it is, and kept lists those that the edit would have changed.
// A discovered task stays too, since the edited file cannot know of it.
func (r *Run) Revise(edit Plan, config *constitution.Config) (p Plan, kept []string, err error) {
	p = edit
	p.Tasks = slices.DeleteFunc(slices.Clone(edit.Tasks), Task.closesPhase)
	index := make(map[string]int, len(p.Tasks))
	for i, t := range p.Tasks {
		index[t.ID] = i
	}
	var closing []Task
	for _, t := range r.Plan.Tasks {
		state := r.State(t.ID)
		started := state == Running || state == Landed
		i, named := index[t.ID]
		if started && (named && !p.Tasks[i].Same(t) || !named && t.AddedBy == "") {
			kept = append(kept, t.ID)
		}
		switch {
		case t.closesPhase() && started:
			closing = append(closing, t)
			if named {
				return p, nil, refusal.Errorf("the id %s is taken by the task that closes phase %d; rename yours", t.ID, t.Phase)
			}
		case t.closesPhase():
		case named && started:
			p.Tasks[i] = t
		case !named && (started || t.AddedBy != ""):
			p.Tasks = append(p.Tasks, t)
		}
	}
	if err := p.Check(config); err != nil {
		return p, nil, err
	}
	p.Tasks = append(p.Tasks, closing...)
	p.addScribes(config)
	return p, kept, nil
}

// addScribes closes each phase with a task for the Scribe. It has no done_when,
// since nobody has approved one; the project's gates hold for it as for any task.
func (p *Plan) addScribes(config *constitution.Config) {
	scribes := config.Members(Scribe)
	if len(scribes) == 0 || !scribes[0].OffRoute || scribes[0].InRoot() {
		return
	}
	for _, phase := range p.Phases() {
		t := Task{
			ID: fmt.Sprintf("phase-%d-docs", phase), Phase: phase, To: scribes[0].Base, AddedBy: handoff.Swarm,
			Change: fmt.Sprintf("The documentation is true of what phase %d changed", phase), Files: scribes[0].Owns,
		}
		if len(t.Files) == 0 {
			t.Files = []string{"*.md", "docs/"}
		}
		var changes []string
		for _, other := range p.Tasks {
			if other.Phase == phase {
				t.After, changes = append(t.After, other.ID), append(changes, text.Cut(text.Line(other.Change), 200))
			}
		}
		if t.Context = text.Cut(strings.Join(changes, "\n"), 4000); p.Task(t.ID) == nil {
			p.Tasks = append(p.Tasks, t)
		}
	}
}
