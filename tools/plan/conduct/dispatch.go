package conduct

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/handoff/ledger"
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

// relieve passes the tasks of dead members to living ones of the same pool. If
// there is none, they wait: the supervisor has told the person.
func (c *Conductor) relieve(r *run) error {
	for _, m := range c.team.Members {
		if !c.dead(m) {
			continue
		}
		pool, _ := c.team.Pool(m.Base) // it has m at least
		if pool = slices.DeleteFunc(pool, c.dead); len(pool) == 0 {
			continue
		}
		heir := slices.MinFunc(pool, func(a, b *handoff.Member) int { return c.load(a) - c.load(b) })
		mail := c.book.Role(m.Name).Mail
		for _, name := range slices.Sorted(maps.Keys(mail)) {
			owner, id := plan.SplitName(mail[name].Task)
			if kind := mail[name].Kind; owner == r.Plan.Name && r.State(id) == plan.Running && (ledger.IsWork(kind) || kind == handoff.Again) {
				if err := c.passOn(r, id, name, m, heir); err != nil {
					return fmt.Errorf("pass %s from %s to %s: %w", mail[name].Task, m.Name, heir.Name, err)
				}
			}
		}
	}
	return nil
}

func (c *Conductor) passOn(r *run, id, name string, from, to *handoff.Member) error {
	path, g := from.Mailbox.Find(name), desk.Look(from.Mailbox)
	if path == "" || g.Working || slices.Contains(g.Forwarded, name) {
		c.lingering = c.lingering || g.Working
		return nil
	}
	it, err := handoff.Read(path)
	if err != nil {
		return err
	}
	reached, err := desk.Attempt(from, name)
	if err != nil {
		return err
	}
	m := it.Clone().Set(handoff.Origin, it.TaskOrigin()).Set(handoff.To, to.Name).Set(handoff.Checkout, cmp.Or(reached, it.Get(handoff.Checkout)))
	for _, key := range []string{handoff.Recipient, handoff.EnqueuedAt, handoff.DequeuedAt} {
		m.Set(key, "")
	}
	if m.Get(handoff.Trail) == "" {
		m.Set(handoff.Trail, it.Get(handoff.From))
	}
	if reached != "" {
		m.AddRemark(from.Name + " began this and died; its commits are here.")
	}
	if _, err := c.send(&r.work, m.Set(handoff.From, handoff.Swarm)); err != nil {
		return err
	}
	record := r.Records[id]
	if record.Worker == from.Name {
		record.Worker = to.Name
	}
	record.Attempts++
	r.work.Withdrawn, r.advanced, r.sent[id] = append(r.work.Withdrawn, [2]string{from.Name, name}), true, to.Name
	return nil
}
