package post

import (
	"swarmforge/handoff"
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
	for _, m := range o.Team.Members {
		for _, it := range o.Book.Role(m.Name).Mail {
			if it.Task == task && it.Kind == handoff.Note && o.Book.Tasks[task] == nil {
				return refusal.Errorf("%s is only a note to %s so far; wait for its handoff, or change the request with `swarm send %[2]s TEXT`", task, m.Name)
			}
		}
	}
	return refusal.Errorf("no open task is named %q%s", task, text.Suggest(task, o.Book.TaskNames()))
}
