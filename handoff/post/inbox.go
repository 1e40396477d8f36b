package post

import (
	"slices"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/handoff/ledger"
)

// Inbox is what a supervisor needs to know of a role's mail.
type Inbox struct {
	// Next is the first mail that is worth a wake, if there is any.
	Next *ledger.Mail
	// Latest is when the newest such mail came.
	Latest time.Time
	// Aside is set if some of it is to be read even in the middle of a task.
	Aside bool
	// Holding is an item that the role has taken and not handed on, if any.
	Holding *ledger.Mail
	desk.Glance
}

// Inbox sums up a role's unfinished mail.
func (o *Office) Inbox(role string) Inbox {
	in := Inbox{Glance: o.glances[role]}
	if in.Working && !desk.Working(o.mailbox(role)) { // a command that is killed leaves no event
		in.Glance = desk.Look(o.mailbox(role))
		o.glances[role] = in.Glance
	}
	var first string
	for name, m := range o.Book.Role(role).Mail {
		switch {
		case m.Taken && !slices.Contains(in.Forwarded, name):
			in.Holding = m
		case m.Taken, m.Quiet, o.awaitingBranch[name]:
		default:
			in.Aside = in.Aside || m.Kind == handoff.Aside
			if m.Since.After(in.Latest) {
				in.Latest = m.Since
			}
			if first == "" || name < first {
				first, in.Next = name, m
			}
		}
	}
	return in
}

func (o *Office) mailbox(role string) handoff.Mailbox {
	b := o.byRole[role].Mailbox
	b.Role = role
	return b
}
