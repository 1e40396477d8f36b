package conduct

import (
	"fmt"
	"slices"

	"swarmforge/handoff"
	"swarmforge/internal/durable"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
	"swarmforge/tools/plan"
)

// maxDiscovered is how many tasks agents may add to a plan unasked.
const maxDiscovered = 10

// Addition is a task that was discovered while a plan runs.
type Addition struct {
	// Plan may be empty if only one is open, or the sender holds a task of it.
	Plan string
	Task plan.Task
}

// Closing says that the person has taken a finished plan's work.
type Closing struct{ Plan, How string }

// pick returns the open plan that a request means.
func (c *Conductor) pick(name string) (*run, error) {
	var open []*plan.Run
	for _, r := range c.runs {
		open = append(open, r.Run)
	}
	if len(open) == 0 {
		return nil, refusal.Errorf("no plan is open")
	}
	picked, err := plan.Pick(open, name)
	if err != nil {
		return nil, err
	}
	return c.run(picked.Plan.Name), nil
}

// add puts a discovered task in the plan. If it brings a done_when that the
// person has not approved, or they have dropped it before, it waits for them.
func (c *Conductor) add(by string, a Addition) (string, error) {
	if held := c.holder(by); a.Plan == "" && held != by {
		a.Plan, _ = plan.SplitName(held)
	}
	r, err := c.pick(a.Plan)
	if err != nil {
		return "", err
	}
	if len(r.Plan.Tasks) == 0 {
		return "", refusal.Errorf("%s has not started; add the task to its file", r.Plan.Name)
	}
	if a.Task.AddedBy = by; a.Task.Phase == 0 {
		a.Task.Phase = r.Phase()
		if phases := r.Plan.Phases(); a.Task.Phase == 0 {
			a.Task.Phase = phases[len(phases)-1]
		}
	}
	p := r.Written()
	p.Tasks = append(p.Tasks, a.Task)
	if err := p.Check(c.team.Config); err != nil {
		return "", err
	}
	t := p.Tasks[len(p.Tasks)-1]
	revised, err := r.Revise(p, c.team.Config)
	if err != nil {
		return "", err
	}
	approved := !r.WasDropped(t.ID) && slices.ContainsFunc(r.Plan.Tasks, func(known plan.Task) bool { return known.DoneWhen == t.DoneWhen })
	discovered := len(slices.DeleteFunc(p.Tasks, func(t plan.Task) bool { return t.AddedBy == "" || t.AddedBy == handoff.Person }))
	switch {
	case slices.ContainsFunc(r.Additions, func(other plan.Task) bool { return other.ID == t.ID }):
		return "", refusal.Errorf("a task named %s waits for the person already", t.ID)
	case by == handoff.Person, approved && discovered <= maxDiscovered:
		c.enact(r, revised)
		return c.answer(r, "ADDED: "+p.TaskName(t.ID), nil)
	}
	r.Additions = append(r.Additions, t)
	return c.answer(r, fmt.Sprintf("PROPOSED: %s starts if the person approves it. Go on with your own work.", p.TaskName(t.ID)), nil)
}

// drop gives up a plan, or takes a task that has not landed out of one.
func (c *Conductor) drop(_, subject string) (string, error) {
	name, id := plan.SplitName(subject)
	r, err := c.pick(name)
	if err != nil {
		return "", err
	}
	if id != "" {
		return c.dropTask(r, id)
	}
	for id, record := range r.Records {
		if task := r.Plan.TaskName(id); record.State == plan.Running && c.book.Tasks[task] != nil {
			if _, err := c.office.Cancel(task); err != nil {
				return "", err
			}
		}
	}
	said := "Dropped " + r.Plan.Name + "."
	if r.Begun {
		said += " What had landed stays on " + handoff.PlanBranch(r.Plan.Name) + "."
		if r.Stage() != plan.Finished {
			err = c.announce(r, plan.Dropped, 0)
		}
	}
	if err != nil {
		return "", err
	}
	return said, c.shut(r, plan.Dropped)
}

func (c *Conductor) dropTask(r *run, id string) (string, error) {
	name, task, written := r.Plan.Name, r.Plan.TaskName(id), r.Written().Tasks
	switch state := r.State(id); {
	case r.Plan.Task(id) == nil:
		return "", refusal.Errorf("%s has no task %.50q; `swarm plan show %[1]s` lists them", name, id)
	case state == plan.Landed:
		return "", refusal.Errorf("%s has landed; add a task that undoes it", task)
	case state == plan.Running:
		return "", refusal.Errorf("%s is running; first run `swarm cancel %[1]s`", task)
	case len(written) == 1 && written[0].ID == id:
		return "", refusal.Errorf("%s is the plan's only task; run `swarm plan drop %s`", task, name)
	}
	p, freed := r.Drop(id, c.team.Config)
	c.enact(r, p)
	said := "Dropped " + task + "."
	if len(freed) > 0 {
		said += " These no longer wait for it: " + text.List(freed, 8) + "."
	}
	return c.answer(r, said, nil)
}

func (c *Conductor) close(_ string, v Closing) (string, error) {
	switch r := c.run(v.Plan); {
	case r == nil:
		return "", nil
	case r.Stage() != plan.Finished:
		return v.Plan + " was given more tasks meanwhile, and stays open.", nil
	case r.Proposed() != nil:
		return "An edit or a new task of " + v.Plan + " was not approved, and is discarded.", c.shut(r, v.How)
	default:
		return "", c.shut(r, v.How)
	}
}

func (c *Conductor) shut(r *run, how string) error {
	if err := c.book.Commit(); err != nil {
		return err
	}
	r.Closed, r.amended = how, true
	if err := c.save(r); err != nil {
		r.Closed = ""
		return err
	}
	c.forget(r)
	return c.shelve(r.Run)
}

// shelve takes a closed plan off the attention list, and out of readers' way.
func (c *Conductor) shelve(r *plan.Run) error {
	c.book.SetAttention(attentionPrefix(r.Plan.Name))
	if err := c.book.Commit(); err != nil {
		return err
	}
	return durable.WriteCache(plan.Path(c.team.Project, r.Plan.Name, plan.ClosedFile), nil)
}
