// Package post is the daemon's side of the mail: it carries what outboxes hold
// to inboxes, answers requests, and records in the journal what became of it.
package post

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/handoff/gates/scan"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/durable"
	"swarmforge/internal/journal"
)

// Office carries a team's mail. Only the holder of the daemon's lock may have
// one, and only one goroutine may use it.
type Office struct {
	Team *handoff.Team
	Book *ledger.Book
	Now  func() time.Time
	// Retriers get each attention that `swarm retry` names. One that acts on it
	// says what it did.
	Retriers []func(ledger.Attention) string
	// Deciders get each verdict first. One that it concerns says what it did.
	Deciders []func(v Verdict, approved bool) (string, error)
	// Censor keeps secrets out of the journal.
	Censor scan.Censor

	boxes    []*box
	byRole   map[string]*box
	handlers map[string]handler
	holds    []HoldRule
	watch    *watch

	// recovering is set until the mail that was queued at the start is out. A
	// crash may have left any of it half delivered.
	recovering bool
	// finished caches, while recovering, the names in completed batches.
	finished map[*box]*history
	// troubled holds the mail whose delivery failed, by its path.
	troubled map[string]*trouble
	// ending holds tasks whose last mail may have been finished.
	ending map[string]bool
	// reconsider is set when something that held mail waits for may have changed.
	reconsider bool

	glances map[string]desk.Glance
	// awaitingBranch holds the names of mail that cannot land yet.
	awaitingBranch map[string]bool
}

// box is one mailbox folder and the roles that share it.
type box struct {
	handoff.Mailbox
	members []*handoff.Member
	// outgoing and inside are set when its outbox, or the rest, may have changed.
	outgoing, inside bool
	// asked is set when it may hold requests.
	asked bool
	// newest holds the last name that left its outbox, for each priority.
	newest map[string]string
	// stamps are its folders' times at the last rescan.
	stamps []time.Time
}

// Open returns the office of a team.
func Open(team *handoff.Team, book *ledger.Book, now func() time.Time) *Office {
	o := &Office{
		Team: team, Book: book, Now: now,
		byRole: map[string]*box{}, handlers: map[string]handler{},
		recovering: true, reconsider: true,
		troubled: map[string]*trouble{}, ending: map[string]bool{},
		glances: map[string]desk.Glance{}, awaitingBranch: map[string]bool{},
	}
	for _, mailbox := range team.Mailboxes() {
		b := &box{Mailbox: mailbox, outgoing: true, inside: true, newest: map[string]string{}}
		for _, m := range team.Members {
			if m.Mailbox.Dir == b.Dir {
				b.members, o.byRole[m.Name] = append(b.members, m), b
			}
		}
		_ = b.Make() // a delivery to it reports the failure
		o.boxes = append(o.boxes, b)
	}
	for task := range book.Tasks {
		o.ending[task] = true
	}
	book.Subscribe(func(e journal.Event) {
		frees := e.Task != "" && e.Type != journal.Attention && (e.Type != journal.Held || e.Kind != HoldApproval)
		o.reconsider = o.reconsider || len(book.Held) > 0 && (frees || e.Type == journal.Released)
	})
	o.holds = []HoldRule{o.needsApproval, o.tooManyRounds, o.carriesRework}
	o.handleSteering()
	o.handleApprovals()
	o.handleQuestions()
	return o
}

// Step does a bounded share of what is waiting.
func (o *Office) Step() error {
	o.watch.mark(o.boxes)
	if err := o.carry(); err != nil {
		return err
	}
	return errors.Join(o.serve(), o.Book.Commit())
}

// carry moves mail, and then records what the roles have done with theirs.
func (o *Office) carry() error {
	if o.reconsider {
		o.reconsider = false
		if err := o.releaseHeld(); err != nil {
			return err
		}
	}
	if err := o.deliverSome(); err != nil {
		return err
	}
	if !slices.ContainsFunc(o.boxes, func(b *box) bool { return b.outgoing }) {
		o.recovering, o.finished = false, nil
		o.endTasks()
	}
	if o.recovering {
		return nil
	}
	var failures error
	for _, b := range o.boxes {
		if b.inside {
			b.inside, b.asked = false, true
			if err := o.observe(b); err != nil {
				failures = errors.Join(failures, fmt.Errorf("read %s: %w", b.Dir, err))
			}
		}
	}
	return errors.Join(failures, o.Book.Commit())
}

// Busy reports whether the next Step has something to do.
func (o *Office) Busy() bool {
	return o.reconsider || slices.ContainsFunc(o.boxes, func(b *box) bool { return b.outgoing || b.inside || b.asked })
}

// Send queues mail from the daemon or on the person's behalf.
func (o *Office) Send(m *handoff.Message) error {
	_, err := o.boxes[0].Send(m, o.Now())
	o.boxes[0].outgoing = true
	return err
}

// Stage writes mail of the daemon's where it is not yet sent, and returns the
// name to Publish. A caller that stores the name in between sends it exactly once.
func (o *Office) Stage(m *handoff.Message) (string, error) { return o.boxes[0].Stage(m, o.Now()) }

// Publish sends staged mail. Doing so again changes nothing.
func (o *Office) Publish(names ...string) error {
	o.boxes[0].outgoing = true
	return o.boxes[0].Publish(names...)
}

// Withdraw completes a role's item for it, taken or not. Doing so again changes nothing.
func (o *Office) Withdraw(role, name string) error {
	b := o.byRole[role]
	if b == nil {
		return nil
	}
	b.inside = true
	if path := b.Find(name); path != "" {
		return durable.Rename(path, b.Path(handoff.Completed, name))
	}
	return nil
}

// endTasks ends the tasks that nobody holds. It runs when the outboxes are
// empty, because a role sends a task on before it finishes its own item.
func (o *Office) endTasks() {
	for name := range o.ending {
		if t := o.Book.Tasks[name]; t != nil && t.Open <= 0 {
			if o.undelivered(name) {
				continue
			}
			o.Book.Add(journal.Event{Type: journal.Ended, Task: name, Commit: t.Commit})
		}
		delete(o.ending, name)
	}
}
