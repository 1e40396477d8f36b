package post

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"swarmforge/handoff"
	"swarmforge/internal/durable"
	"swarmforge/internal/git"
	"swarmforge/internal/journal"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
)

// Requests that the office answers itself, and what each takes.
const (
	OpCatchUp      = "catch-up"     // nothing; like any request, it is answered once the ledger is current
	OpPause        = "pause"        // whether to pause or to resume
	OpCancel       = "cancel"       // a task
	OpRetry        = "retry"        // a task, a role, or "" for everything
	OpConversation = "conversation" // the id that the asking role's CLI gave its own
)

func (o *Office) handleSteering() {
	Handle(o, OpCatchUp, Anyone, func(string, struct{}) (string, error) { return "", nil })
	Handle(o, OpPause, PersonOnly, o.pause)
	Handle(o, OpCancel, PersonOnly, func(_, task string) (string, error) { return o.Cancel(task) })
	Handle(o, OpRetry, PersonOnly, o.retry)
	Handle(o, OpConversation, Anyone, func(role, id string) (string, error) {
		if m, err := o.Team.Member(role); err == nil && o.Book.Role(role).Conversation.ID != id {
			o.Book.Add(journal.Event{Type: journal.Conversation, Role: role, ID: id, Kind: m.Agent})
		}
		return "", nil
	})
}

func (o *Office) pause(_ string, pause bool) (string, error) {
	e, said := journal.Event{Type: journal.Resumed}, "Resumed."
	if pause {
		e.Type, said = journal.Paused, "Paused: agents finish what they hold and take nothing new. `swarm resume` goes on."
	}
	if o.Book.Orders.Paused != pause {
		o.Book.Add(e)
	}
	return said, nil
}

// unknownTask refuses a name that no open task has.
func (o *Office) unknownTask(task string) error {
	return refusal.Errorf("no open task is named %q%s", task, text.Suggest(task, o.Book.TaskNames()))
}

// Cancel ends a task. Each role's desk obeys the order that this leaves, by
// dropping the task's mail and reverting its commits.
func (o *Office) Cancel(task string) (string, error) {
	t := o.Book.Tasks[task]
	if t == nil || t.Landed {
		return "", o.unknownTask(task)
	}
	// Under its own name, so that a new task of this name does not move it.
	ref := "refs/swarm/cancelled/" + git.RefPart(task) + "/" + git.Short(t.Commit)
	if err := (git.Repo{Dir: o.Team.Project.Root}).SetRef(ref, t.Commit); err != nil && len(t.Commits) > 0 {
		return "", err
	}
	for name, h := range o.Book.Held {
		if h.Task == task {
			o.drop(name, "cancelled")
		}
	}
	o.Book.Add(journal.Event{Type: journal.Cancelled, Task: task, Commit: t.Commit, Text: ref})
	o.reconsider = true
	err := o.Book.Commit()
	for _, m := range o.Team.Members {
		err = errors.Join(err, o.withdraw(m, task))
	}
	said := fmt.Sprintf("Cancelled %s. Its commits are kept on %s, and reverted wherever they were carried.", task, ref)
	if len(t.Shared) > 0 {
		said += "\nThese were made for other tasks too, so they stay and land with those: " + text.List(t.Shared, 10)
	}
	return said, err
}

// withdraw takes a task's waiting mail from a member, and tells one who holds it.
func (o *Office) withdraw(m *handoff.Member, task string) error {
	b, holds := o.byRole[m.Name], false
	for name, it := range o.Book.Role(m.Name).Mail {
		if it.Task != task || it.Kind == handoff.Note || it.Kind == handoff.Consult || it.Kind == handoff.Aside {
			continue
		}
		b.inside = true
		if err := durable.Move(b.Path(handoff.New, name), b.Path(handoff.Completed, name)); errors.Is(err, fs.ErrNotExist) {
			holds = true
		} else if err != nil {
			return err
		}
	}
	if !holds {
		return nil
	}
	return o.Send(handoff.NewAside(handoff.Person, m.Name, task+" is cancelled."))
}

// retry frees mail that went round too often, queues failed mail again, and
// offers the Retriers whatever else needs the person.
func (o *Office) retry(_, subject string) (string, error) {
	var said []string
	for name, h := range o.Book.Held {
		if h.Why == HoldRounds && (subject == "" || h.Task == subject || strings.EqualFold(h.From, subject)) {
			o.Book.Add(journal.Event{Type: journal.Released, ID: name, Kind: h.Why, From: h.From, Task: h.Task})
			said = append(said, "Released "+name)
		}
	}
	for _, b := range o.boxes {
		named := subject == "" || subject == b.Role ||
			slices.ContainsFunc(b.members, func(m *handoff.Member) bool { return strings.EqualFold(m.Name, subject) })
		names, err := b.Names(handoff.Failed)
		if err != nil {
			return "", err
		}
		for _, name := range names {
			it, unreadable := handoff.Read(b.Path(handoff.Failed, name))
			if !named && (unreadable != nil || it.Get(handoff.Task) != subject) {
				continue
			}
			if unreadable != nil {
				said = append(said, fmt.Sprintf("Left %s, as %v: repair or delete it", it.Path, unreadable))
				continue
			}
			to := handoff.Outbox
			if it.Get(handoff.Recipient) != "" { // it failed in the inbox
				to = handoff.New
			}
			if err := durable.Rename(it.Path, b.Path(to, name)); err != nil {
				return "", err
			}
			_ = os.Remove(it.Path + handoff.ReasonExt)
			b.outgoing, b.inside, said = true, true, append(said, "Queued "+name+" again")
		}
	}
	for _, a := range o.Book.AttentionList() {
		if subject == "" || a.Task == subject || strings.EqualFold(a.Role, subject) {
			for _, again := range o.Retriers {
				if did := again(a); did != "" {
					said = append(said, did)
				}
			}
		}
	}
	if len(said) == 0 {
		return "", refusal.Errorf("there is nothing to retry%s; `swarm status` shows what needs you", strings.TrimSuffix(" for "+subject, " for "))
	}
	return strings.Join(slices.Compact(said), "\n"), nil
}
