package post

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"swarmforge/handoff"
	"swarmforge/internal/durable"
	"swarmforge/internal/journal"
	"swarmforge/internal/refusal"
)

// retry frees mail that went round too often, queues failed mail again, and
// offers the Retriers whatever else needs the person.
func (o *Office) retry(_, subject string) (string, error) {
	concerns := func(task, role string) bool {
		return subject == "" || task == subject || strings.EqualFold(role, subject)
	}
	var said []string
	for name, h := range o.Book.Held {
		if h.Why == HoldRounds && concerns(h.Task, h.From) {
			o.Book.Add(journal.Event{Type: journal.Released, ID: name, Kind: h.Why, From: h.From, Task: h.Task})
			said = append(said, "Released "+name)
		}
	}
	for _, b := range o.boxes {
		did, err := b.requeue(func(task string) bool {
			return concerns(task, b.Role) || slices.ContainsFunc(b.members, func(m *handoff.Member) bool { return concerns(task, m.Name) })
		})
		if err != nil {
			return "", err
		}
		said = append(said, did...)
	}
	for _, a := range o.Book.AttentionList() {
		if !concerns(a.Task, a.Role) {
			continue
		}
		for _, again := range o.Retriers {
			if did := again(a); did != "" {
				said = append(said, did)
			}
		}
	}
	if len(said) == 0 {
		return "", refusal.Errorf("there is nothing to retry%s; `swarm status` shows what needs you", strings.TrimSuffix(" for "+subject, " for "))
	}
	return strings.Join(slices.Compact(said), "\n"), nil
}

// requeue puts the wanted ones of a mailbox's failed mail back where they
// failed, and says what it did. What cannot be read has no task.
func (b *box) requeue(wanted func(task string) bool) (said []string, err error) {
	names, err := b.Names(handoff.Failed)
	for _, name := range names {
		switch it, unreadable := handoff.Read(b.Path(handoff.Failed, name)); {
		case unreadable != nil && wanted(""):
			said = append(said, fmt.Sprintf("Left %s, as %v: repair or delete it", it.Path, unreadable))
		case unreadable == nil && wanted(it.Get(handoff.Task)):
			to := handoff.Outbox
			if it.Get(handoff.Recipient) != "" {
				to = handoff.New
			}
			if err := durable.Rename(it.Path, b.Path(to, name)); err != nil {
				return nil, err
			}
			_ = os.Remove(it.Path + handoff.ReasonExt)
			b.outgoing, b.inside, said = true, true, append(said, "Queued "+name+" again")
		}
	}
	return said, err
}
