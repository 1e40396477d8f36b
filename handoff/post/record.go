package post

import (
	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/internal/text"
)

// record journals a letter's arrival under a name, unless the ledger knows of it.
func (o *Office) record(to *handoff.Member, name string, l letter) {
	if o.Book.Role(to.Name).Mail[name] != nil {
		return
	}
	d := details(l.Message)
	if o.Book.Held[l.Name()] != nil {
		d.Hold = l.Name()
	}
	e := event(journal.Delivered, l).With(d)
	e.Role, e.ID = to.Name, name
	o.Book.Add(e)
	o.checkBranch(to, name, l.Message, desk.Astray(to))
}

// event describes a letter for the journal.
func event(typ journal.Type, l letter) journal.Event {
	e := journal.Event{Type: typ, From: l.Get(handoff.From), Task: l.Get(handoff.Task), Kind: ledger.KindOf(l.Message), Text: l.quote}
	if l.IsGit() {
		e.Commit, e.Commits = l.Get(handoff.Commit), l.List(handoff.Commits)
	}
	return e.With(details(l.Message))
}

const (
	// maxQuote is how many characters of a sender's words the journal keeps.
	maxQuote = 2000
	// maxSearched reaches past the end of any secret that starts within those.
	maxSearched = 5 * maxQuote
)

// quote sets what the journal is to keep of each letter's words. Views, reports
// and notifications all draw on the journal, so secrets stop here.
func (o *Office) quote(letters []letter) {
	said := make([]string, len(letters))
	for i, l := range letters {
		said[i] = text.Cut(l.Remark(), maxSearched)
	}
	mask := o.Censor.MaskerOf(said...)
	for i := range letters {
		letters[i].quote = text.Cut(mask.Replace(said[i]), maxQuote)
	}
}

func details(m *handoff.Message) ledger.Details {
	d := ledger.Details{Quiet: !m.Wakes()}
	if m.IsGit() {
		d.Origin, d.Shared = m.TaskOrigin(), m.List(handoff.Shared)
	}
	return d
}
