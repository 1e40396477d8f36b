package post

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/internal/text"
)

// trouble is mail that stays in its outbox, to be tried again at each rescan.
type trouble struct {
	task    string
	reached []string // who has it already
	role    string   // who has not, and why
	cause   error
	due     bool
}

// fail gives up on a letter. It returns Outbox, as the letter needs no more moving.
func (o *Office) fail(l letter, reason error) handoff.Folder {
	if err := l.from.Fail(l.Path, reason); err != nil {
		o.troubled[l.Path] = &trouble{role: l.from.Role, cause: err}
		return handoff.Outbox
	}
	delete(o.troubled, l.Path)
	o.drop(l.Name(), reason.Error())
	o.Book.Add(journal.Event{Type: journal.Failed, From: l.from.Role, ID: l.Name(), Text: reason.Error()})
	l.from.inside = true
	return handoff.Outbox
}

// retryTroubles makes troubled mail due again.
func (o *Office) retryTroubles() {
	if len(o.troubled) == 0 {
		return
	}
	for path, t := range o.troubled {
		if _, err := os.Lstat(path); err != nil {
			delete(o.troubled, path)
		}
		t.due = true
	}
	for _, b := range o.boxes {
		b.outgoing = true
	}
	o.flagTroubles()
}

func (o *Office) flagTroubles() {
	byRole := map[string]ledger.Attention{}
	for _, t := range o.troubled {
		cause := t.cause
		if e, ok := errors.AsType[*fs.PathError](cause); ok {
			cause = e.Err // the same for every file, so that the entry stays one
		}
		if e, ok := errors.AsType[obstacle](cause); ok {
			byRole[t.task] = ledger.Attention{Key: t.task, Task: t.task, Text: cause.Error(), Command: e.remedy}
		} else if cause != nil {
			text := fmt.Sprintf("mail cannot be written to its mailbox (%v); it stays queued", cause)
			byRole[t.role] = ledger.Attention{Key: t.role, Role: t.role, Text: text, Command: "swarm"}
		}
	}
	o.Book.SetAttention("undelivered/", slices.Collect(maps.Values(byRole))...)
}

func (o *Office) undelivered(task string) bool {
	for _, t := range o.troubled {
		if t.task == task {
			return true
		}
	}
	return false
}

// flagFailed keeps a mailbox's failed mail on the attention list.
func (o *Office) flagFailed(b *box) error {
	names, err := b.Names(handoff.Failed)
	key := "failed/" + b.Role
	if len(names) == 0 {
		o.Book.Clear(key)
		return err
	}
	o.Book.Flag(ledger.Attention{
		Key: key, Role: b.Role, Command: "swarm retry " + b.Role,
		Text: fmt.Sprintf("failed mail (%d) in %s, to repair or delete: %s", len(names), b.Path(handoff.Failed), text.Cut(b.Reason(names[0]), 200)),
	})
	return err
}

// flagStranded tells the person of tasks that wait for a role which has left the conf.
func (o *Office) flagStranded() {
	var list []ledger.Attention
	for role, r := range o.Book.Roles {
		if o.byRole[role] != nil {
			continue
		}
		for _, m := range r.Mail {
			if ledger.IsWork(m.Kind) || m.Kind == handoff.Final {
				list = append(list, ledger.Attention{
					Key: role + "/" + m.Task, Role: role, Task: m.Task, Command: text.Shell("swarm", "cancel", m.Task),
					Text: "has " + m.Task + " but is no longer in the conf; put it back, or cancel the task",
				})
			}
		}
	}
	o.Book.SetAttention("stranded/", list...)
}

// Troubled reports whether a delivery has failed, and waits for a Rescan.
func (o *Office) Troubled() bool { return len(o.troubled) > 0 }
