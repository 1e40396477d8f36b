package post

import (
	"errors"
	"slices"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/durable"
	"swarmforge/internal/journal"
)

// Reasons for holding mail.
const (
	HoldApproval = "approval"
	HoldRounds   = "rounds"
	HoldCarried  = "carried"
)

// Hold is a reason to keep mail from its recipients.
type Hold struct {
	Why, Text string
	// Remedy is the command that frees it, if that is up to the person.
	Remedy string
}

// A HoldRule returns why a message must wait, or nil. Rules are asked again
// whenever a task moves, so mail goes on as soon as none objects.
type HoldRule func(*handoff.Message) *Hold

// objection returns the first hold on a letter that the person has not set aside.
func (o *Office) objection(l letter) *Hold {
	for _, rule := range o.holds {
		if h := rule(l.Message); h != nil && !o.released(l, h.Why) {
			return h
		}
	}
	return nil
}

func (o *Office) released(l letter, why string) bool {
	h := o.Book.Held[l.Name()]
	return h != nil && slices.Contains(h.Released, why)
}

// hold reports whether a letter must wait, and records why.
func (o *Office) hold(l letter) bool {
	h := o.objection(l)
	if h == nil || h.Remedy == "" {
		o.Book.Clear(holdKey(l.Name()))
	}
	if h == nil {
		return false
	}
	if old := o.Book.Held[l.Name()]; old == nil || old.Why != h.Why || old.Text != h.Text {
		e := event(journal.Held, l)
		e.ID, e.Kind, e.Text = l.Name(), h.Why, h.Text
		o.Book.Add(e)
	}
	if h.Remedy != "" {
		o.Book.Flag(ledger.Attention{Key: holdKey(l.Name()), Role: l.Get(handoff.From), Task: l.Get(handoff.Task), Text: h.Text, Command: h.Remedy})
	}
	return true
}

func holdKey(name string) string { return "held/" + name }

// held returns the letters that wait, if their names are wanted.
func (o *Office) held(wanted func(name string) bool) []letter {
	var letters []letter
	for _, b := range o.boxes {
		names, _ := b.Names(handoff.Held) // what cannot be read now stays held
		for _, name := range slices.DeleteFunc(names, func(name string) bool { return !wanted(name) }) {
			if it, err := handoff.Read(b.Path(handoff.Held, name)); err == nil {
				letters = append(letters, letter{Item: it, from: b})
			}
		}
	}
	return letters
}

// releaseHeld returns to its outbox each letter that need wait no longer.
func (o *Office) releaseHeld() error {
	var err error
	listed := make(map[string]bool, len(o.Book.Held))
	for _, l := range o.held(func(name string) bool { listed[name] = true; return !o.unapproved(name) }) {
		if o.Book.Orders.Cancels(l.Message) || !o.hold(l) {
			err = errors.Join(err, durable.Move(l.Path, l.from.Path(handoff.Outbox, l.Name())))
			l.from.outgoing = true
		}
	}
	for name := range o.Book.Held {
		if !listed[name] && !slices.ContainsFunc(o.boxes, func(b *box) bool {
			return exists(b.Path(handoff.Held, name)) || exists(b.Path(handoff.Outbox, name))
		}) {
			o.drop(name, "its file is gone")
		}
	}
	return err
}

// drop forgets held mail that will never go on.
func (o *Office) drop(name, why string) {
	if h := o.Book.Held[name]; h != nil {
		o.Book.Clear(holdKey(name))
		o.Book.Add(journal.Event{Type: journal.Dropped, ID: name, From: h.From, Task: h.Task, Text: why})
		o.ending[h.Task] = true
	}
}

// HoldBy adds a rule, which is asked after the office's own.
func (o *Office) HoldBy(rule HoldRule) { o.holds = append(o.holds, rule) }
