package post

import (
	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/internal/text"
)

// record journals mail's arrival, unless the ledger knows of it.
func (o *Office) record(to *handoff.Member, name string, m *handoff.Message, sentAs string) {
	if o.Book.Role(to.Name).Mail[name] != nil {
		return
	}
	d := details(m)
	if o.Book.Held[sentAs] != nil {
		d.Hold = sentAs
	}
	e := event(journal.Delivered, m).With(d)
	e.Role, e.ID = to.Name, name
	o.Book.Add(e)
	o.checkBranch(to, name, m, desk.Astray(to))
}

// event describes a message for the journal.
func event(typ journal.Type, m *handoff.Message) journal.Event {
	e := journal.Event{Type: typ, From: m.Get(handoff.From), Task: m.Get(handoff.Task), Kind: ledger.KindOf(m), Text: text.Cut(m.Remark(), 2000)}
	if m.IsGit() {
		e.Commit, e.Commits = m.Get(handoff.Commit), m.List(handoff.Commits)
	}
	return e.With(details(m))
}

func details(m *handoff.Message) ledger.Details {
	d := ledger.Details{Quiet: !m.Wakes()}
	if m.IsGit() {
		d.Origin, d.Shared = m.TaskOrigin(), m.List(handoff.Shared)
	}
	return d
}
