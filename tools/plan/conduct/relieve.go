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
