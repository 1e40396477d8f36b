package ledger

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"swarmforge/handoff"
	"swarmforge/internal/durable"
	"swarmforge/internal/journal"
	"swarmforge/internal/project"
)

// snapshotEvery is how many events a reader may have to replay.
const snapshotEvery = 256

// Book is the ledger in the hands of its one writer, the holder of the daemon's
// lock.
type Book struct {
	*Ledger
	project     project.Project
	journal     *journal.Writer
	now         func() time.Time
	pending     []journal.Event
	subscribers []func(journal.Event)
	unsaved     int    // events since the last snapshot
	orders      string // as last written
	settled     bool   // the last Commit succeeded
}

// Open opens a project's book for writing.
func Open(p project.Project, now func() time.Time) (*Book, error) {
	l, err := Read(p)
	if err != nil {
		return nil, err
	}
	w, err := journal.OpenWriter(JournalPath(p), l.Offset)
	if err != nil {
		return nil, err
	}
	b := &Book{Ledger: l, project: p, journal: w, now: now}
	if stored, err := os.ReadFile(p.State(handoff.OrdersFile)); err == nil {
		b.orders = string(stored)
	} else {
		b.orders = "{}"
	}
	if l.Offset > 0 {
		b.snapshot()
	}
	return b, nil
}

// Close commits what is pending and closes the journal.
func (b *Book) Close() error {
	err := b.Commit()
	if err == nil && b.unsaved > 0 {
		b.snapshot()
	}
	return errors.Join(err, b.journal.Close())
}

// Subscribe has f called with each event once it is on disk. f may Add more.
func (b *Book) Subscribe(f func(journal.Event)) { b.subscribers = append(b.subscribers, f) }

// Add records an event. The ledger shows it at once, and the disk after Commit.
func (b *Book) Add(e journal.Event) {
	if e.Time.IsZero() {
		e.Time = b.now()
	}
	e.Time = e.Time.UTC().Truncate(time.Millisecond)
	b.apply(e)
	b.pending = append(b.pending, e)
}

// Commit writes the pending events. If it fails they stay pending.
func (b *Book) Commit() error {
	if len(b.pending) == 0 && b.settled {
		return nil
	}
	b.settled = false
	for len(b.pending) > 0 {
		end, err := b.journal.Append(b.pending)
		if err != nil {
			return err
		}
		events := b.pending
		b.Offset, b.pending, b.unsaved = end, nil, b.unsaved+len(events)
		for _, e := range events {
			for _, f := range b.subscribers {
				f(e)
			}
		}
	}
	// A large ledger is slow to write and no quicker to replay, so it waits longer.
	if b.unsaved >= snapshotEvery+len(b.Tasks)/4 {
		b.snapshot()
	}
	err := b.writeOrders()
	b.settled = err == nil
	return err
}

func (b *Book) writeOrders() error {
	data, err := json.Marshal(b.Orders)
	if err != nil || string(data) == b.orders {
		return err
	}
	if err := durable.WriteFile(b.project.State(handoff.OrdersFile), data); err != nil {
		return err
	}
	b.orders = string(data)
	return nil
}

// snapshot only saves readers time, so its failure is no error.
func (b *Book) snapshot() {
	if data, err := json.Marshal(b.Ledger); err == nil && durable.WriteCache(snapshotPath(b.project), data) == nil {
		b.unsaved = 0
	}
}

// Halt stops or resumes the waking of a role, for one reason among any others.
func (b *Book) Halt(role, why string, halt bool) {
	if e := (journal.Event{Type: journal.Resumed, Role: role, Kind: why}); slices.Contains(b.Orders.Halted[role], why) != halt {
		if halt {
			e.Type = journal.Paused
		}
		b.Add(e)
	}
}

// Flag puts something on the attention list, unless it is there already.
func (b *Book) Flag(a Attention) {
	if old, ok := b.Attention[a.Key]; !ok || old.Text != a.Text || old.Command != a.Command {
		b.Add(journal.Event{Type: journal.Attention, ID: a.Key, Role: a.Role, Task: a.Task, Text: a.Text, Remedy: a.Command})
	}
}

// Clear takes something off the attention list, if it is there.
func (b *Book) Clear(key string) {
	if a, ok := b.Attention[key]; ok {
		b.Add(journal.Event{Type: journal.Resolved, ID: key, Role: a.Role, Task: a.Task})
	}
}

// SetAttention makes list the whole of the attention whose keys start with prefix.
func (b *Book) SetAttention(prefix string, list ...Attention) {
	wanted := map[string]bool{}
	for _, a := range list {
		a.Key = prefix + a.Key
		wanted[a.Key] = true
		b.Flag(a)
	}
	for key := range b.Attention {
		if strings.HasPrefix(key, prefix) && !wanted[key] {
			b.Clear(key)
		}
	}
}
