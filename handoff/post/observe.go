package post

import (
	"slices"

	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
)

// observe brings the ledger in line with where a mailbox's files lie.
func (o *Office) observe(b *box) error {
	if !exists(b.Path(handoff.New)) { // its worktree is gone, which finishes no mail
		return nil
	}
	if err := o.restore(b); err != nil {
		return err
	}
	// Mail only moves forward, so listing in this order cannot miss any.
	waiting, err := b.Names(handoff.New)
	if err != nil {
		return err
	}
	singles, batches, err := handoff.List(b.Path(handoff.InProcess))
	if err != nil {
		return err
	}
	open := make(map[string]string, len(waiting)) // each name's batch, or its folder
	for _, name := range waiting {
		open[name] = string(handoff.New)
	}
	for _, name := range singles {
		open[name] = string(handoff.InProcess)
	}
	for _, batch := range batches {
		names, _, err := handoff.List(b.Path(handoff.InProcess, batch))
		if err != nil {
			return err
		}
		for _, name := range names {
			open[name] = string(handoff.InProcess) + "/" + batch
		}
	}

	o.adopt(b, open)
	for _, m := range b.members {
		o.follow(m, open)
		o.glance(m)
	}
	return o.flagFailed(b)
}

// adopt records mail that the daemon did not deliver, such as SwarmForge's.
func (o *Office) adopt(b *box, open map[string]string) {
	var strangers []string
	for name := range open {
		if !slices.ContainsFunc(b.members, func(m *handoff.Member) bool { return o.Book.Role(m.Name).Mail[name] != nil }) {
			strangers = append(strangers, name)
		}
	}
	slices.Sort(strangers)
	var letters []letter
	for _, name := range strangers {
		// What cannot be read, the role's next command fails.
		if it, err := b.Read(b.Path(handoff.Folder(open[name]), name)); err == nil {
			letters = append(letters, letter{Item: it})
		}
	}
	o.quote(letters)
	for _, l := range letters {
		if i := slices.IndexFunc(b.members, func(m *handoff.Member) bool { return m.Mailbox.Owns(l.Message) }); i >= 0 {
			o.record(b.members[i], l.Name(), l)
		}
	}
}

// follow journals what a member has taken and finished.
func (o *Office) follow(m *handoff.Member, open map[string]string) {
	mail := o.Book.Role(m.Name).Mail
	var moved []string
	for name, it := range mail {
		if folder := open[name]; folder == "" || folder != string(handoff.New) && !it.Taken {
			moved = append(moved, name)
		}
	}
	// What was finished comes before what was taken next.
	slices.Sort(moved)
	slices.SortStableFunc(moved, func(a, b string) int { return len(open[a]) - len(open[b]) })
	for _, name := range moved {
		it := mail[name]
		e := journal.Event{Type: journal.Taken, Role: m.Name, From: it.From, Task: it.Task, ID: name, Kind: it.Kind}
		if !it.Taken {
			o.Book.Add(e)
		}
		if open[name] != "" {
			continue
		}
		e.Type = journal.Completed
		o.Book.Add(e)
		o.forgetBranch(name)
		if t := o.Book.Tasks[it.Task]; t != nil && it.Kind == handoff.Final && !o.landsAgain(m, it.Task) {
			o.Book.Add(journal.Event{Type: journal.Landed, Role: m.Name, Task: it.Task, Commit: t.Commit})
		} else if t != nil {
			o.ending[it.Task], o.byRole[m.Name].outgoing = true, true
		}
	}
}

// hasFinal reports whether a member has a task's last handoff, and has yet to merge it.
func (o *Office) hasFinal(m *handoff.Member, task string) bool {
	for _, it := range o.Book.Role(m.Name).Mail {
		if it.Task == task && it.Kind == handoff.Final {
			return true
		}
	}
	return false
}

// landsAgain reports whether another fork of a task is still on its way to m.
func (o *Office) landsAgain(m *handoff.Member, task string) bool {
	for _, h := range o.Book.Held {
		if h.Task == task && h.Why == HoldCarried {
			return true
		}
	}
	return o.hasFinal(m, task)
}

// StuckKey is the key of the attention for a role whose desk shows an obstacle.
func StuckKey(role string) string { return "stuck/" + role }

// glance notes what a member's desk shows.
func (o *Office) glance(m *handoff.Member) {
	g := desk.Look(m.Mailbox)
	o.glances[m.Name] = g
	if key := StuckKey(m.Name); g.Stuck.Text == "" {
		o.Book.Clear(key)
	} else {
		o.Book.Flag(ledger.Attention{Key: key, Role: m.Name, Task: g.Stuck.Task, Text: g.Stuck.Text, Command: g.Stuck.Remedy})
	}
}
