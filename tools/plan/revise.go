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
// started stays as it is. A discovered task stays too, since the edited file
// cannot know of it.
func (r *Run) Revise(edit Plan, config *constitution.Config) (Plan, error) {
	p := edit
	p.Tasks = slices.DeleteFunc(slices.Clone(edit.Tasks), Task.closesPhase)
	index := p.places()
	var closing []Task
	for _, t := range r.Plan.Tasks {
		started := r.started(t.ID)
		switch i, named := index[t.ID]; {
		case t.closesPhase() && started:
			closing = append(closing, t)
			if named {
				return p, refusal.Errorf("the id %s is taken by the task that closes phase %d; rename yours", t.ID, t.Phase)
			}
		case t.closesPhase():
		case named && started:
			p.Tasks[i] = t
		case !named && (started || t.AddedBy != ""):
			p.Tasks = append(p.Tasks, t)
		}
	}
	if err := p.Check(config); err != nil {
		return p, err
	}
	p.Tasks = append(p.Tasks, closing...)
	r.addScribes(&p, config)
	return p, nil
}

// Caveats says, a sentence each, what an edit does that its author may not expect.
func (r *Run) Caveats(edit *Plan) (caveats []string) {
	var kept, revived []string
	index := edit.places()
	for _, t := range r.Plan.Tasks {
		if i, named := index[t.ID]; r.started(t.ID) && (named && !edit.Tasks[i].Same(t) || !named && t.AddedBy == "") {
			kept = append(kept, t.ID)
		}
	}
	for _, t := range r.Dropped {
		if _, named := index[t.ID]; named {
			revived = append(revived, t.ID)
		}
	}
	if kept != nil {
		caveats = append(caveats, "Left as they were, having started: "+text.List(kept, 8)+".")
	}
	if revived != nil {
		caveats = append(caveats, "Put back, though the person had dropped them: "+text.List(revived, 8)+".")
	}
	return caveats
}

// Drop adds a task to the Dropped. It returns the plan without it, and the tasks
// that then no longer wait for it.
func (r *Run) Drop(id string, config *constitution.Config) (p Plan, freed []string) {
	p, r.Dropped = r.Plan, append(r.Dropped, *r.Plan.Task(id))
	p.Tasks = slices.DeleteFunc(slices.Clone(p.Tasks), func(t Task) bool { return t.ID == id || t.closesPhase() && !r.started(t.ID) })
	for _, tasks := range [][]Task{p.Tasks, r.Additions} {
		for i, t := range tasks {
			if slices.Contains(t.After, id) {
				tasks[i].After = slices.DeleteFunc(slices.Clone(t.After), func(other string) bool { return other == id })
				freed = append(freed, t.ID)
			}
		}
	}
	phases := p.Phases()
	p.PauseAfter = slices.DeleteFunc(slices.Clone(p.PauseAfter), func(phase int) bool { return !slices.Contains(phases, phase) })
	r.addScribes(&p, config)
	return p, freed
}

// addScribes closes each phase with a task for the Scribe. It has no done_when,
// since nobody has approved one; the project's gates hold for it as for any task.
func (r *Run) addScribes(p *Plan, config *constitution.Config) {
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
		if t.Context = text.Cut(strings.Join(changes, "\n"), 4000); p.Task(t.ID) == nil && !r.WasDropped(t.ID) {
			p.Tasks = append(p.Tasks, t)
		}
	}
}
