package conduct

import (
	"swarmforge/handoff"
	"swarmforge/tools/plan"
)

// dispatch sends out each task that may start.
func (c *Conductor) dispatch(r *run) error {
	c.failOrphans(r)
	if c.book.Orders.Paused {
		return nil
	}
	starts := r.schedule.Next(c.idle(), c.holds())
	if len(starts) == 0 {
		return nil
	}
	tip, err := c.repo.Tip(handoff.PlanRef(r.Plan.Name))
	if err != nil {
		return err
	}
	for _, s := range starts {
		record := r.record(s.Task.ID)
		if r.advanced = true; tip == "" {
			record.Fail("the branch " + handoff.PlanBranch(r.Plan.Name) + " is gone; create it again")
			continue
		}
		if _, err := c.send(&r.work, c.brief(r, s, tip)); err != nil {
			return err
		}
		record.State, record.Worker, record.Reason = plan.Running, s.Worker, ""
		record.Attempts++
		r.sent[s.Task.ID] = s.Worker
	}
	return nil
}

func (r *run) record(id string) *plan.Record {
	if r.Records[id] == nil {
		r.Records[id] = &plan.Record{State: plan.Waiting}
	}
	return r.Records[id]
}

// failOrphans fails the waiting tasks whose role has left the conf.
func (c *Conductor) failOrphans(r *run) {
	known := map[string]bool{}
	for _, m := range c.team.Members {
		known[m.Name], known[m.Base] = true, true
	}
	for _, t := range r.Plan.Tasks {
		if !known[t.To] && r.State(t.ID) == plan.Waiting {
			r.record(t.ID).Fail("the conf no longer has its role, " + t.To)
			r.advanced = true
		}
	}
}

// brief returns the mail that starts a task.
func (c *Conductor) brief(r *run, s plan.Start, tip string) *handoff.Message {
	t, record := s.Task, r.Records[s.Task.ID]
	m := handoff.NewHandoff(handoff.Swarm, []string{s.Worker}, r.Plan.TaskName(t.ID), tip).Set(handoff.Kind, handoff.Forward).
		Set(handoff.Plan, r.Plan.Name).SetJSON(handoff.Brief, t.Brief()).SetJSON(handoff.Files, t.Files).Set(handoff.Budget, t.Budget.String())
	if t.DoneWhen != "" {
		m.SetJSON(handoff.DoneWhen, t.DoneWhen)
	}
	if record.Commit != "" {
		m.Set(handoff.Checkout, record.Commit).AddRemark("An earlier attempt failed: " + record.Reason)
	}
	if c.Lessons != nil {
		m.AddRemark(c.Lessons(&r.Plan, t))
	}
	return m
}

// idle returns the members that have nothing to do and could do something.
func (c *Conductor) idle() []plan.Worker {
	busy := map[string]bool{}
	for _, worker := range c.handing {
		busy[worker] = true
	}
	for _, r := range c.runs {
		for _, worker := range r.sent {
			busy[worker] = true
		}
	}
	var idle []plan.Worker
	for _, m := range c.team.Members {
		if !busy[m.Name] && !c.dead(m) && !c.book.Orders.Halts(m.Name) && c.load(m) == 0 {
			idle = append(idle, plan.Worker{Name: m.Name, Pool: m.Base})
		}
	}
	return idle
}

func (c *Conductor) dead(m *handoff.Member) bool { return c.Dead != nil && c.Dead(c.book.Role(m.Name)) }

// load counts the mail that a member has yet to act on.
func (c *Conductor) load(m *handoff.Member) (n int) {
	for _, mail := range c.book.Role(m.Name).Mail {
		if !mail.Quiet {
			n++
		}
	}
	return n
}
