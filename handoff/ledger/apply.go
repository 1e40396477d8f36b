package ledger

import (
	"encoding/json"
	"slices"
	"time"

	"swarmforge/handoff"
	"swarmforge/internal/journal"
)

const (
	// cancelledFor is how long a cancelled task's commits are looked out for.
	cancelledFor = 90 * 24 * time.Hour
	// maxRemembered bounds a task's lists if its name is used without end.
	maxRemembered = 1000
)

// Details is the Data of the events that bring mail, a conversation or a question.
type Details struct {
	Origin string `json:"origin,omitempty"`
	Quiet  bool   `json:"quiet,omitempty"`
	// Shared are commits made for this task and others at once.
	Shared []string `json:"shared,omitempty"`
	// Hold is the name under which the mail was held, if it was.
	Hold string `json:"hold,omitempty"`

	Under   string `json:"under,omitempty"`
	Resumed bool   `json:"resumed,omitempty"`

	Default string `json:"default,omitempty"`
}

// apply moves the ledger past one event.
func (l *Ledger) apply(e journal.Event) {
	var d Details
	if len(e.Data) > 0 {
		_ = json.Unmarshal(e.Data, &d) // other types have other data
	}
	switch e.Type {
	case journal.Delivered:
		l.delivered(e, d)
	case journal.Taken:
		l.taken(e)
	case journal.Completed:
		l.completed(e)
	case journal.Held:
		l.held(e, d)
	case journal.Released:
		if h := l.Held[e.ID]; h != nil {
			h.Released = append(h.Released, e.Kind)
		}
	case journal.Dropped:
		l.unhold(e.ID)
	case journal.Landed, journal.Ended:
		if t := l.Tasks[e.Task]; t != nil {
			t.Landed = t.Landed || e.Type == journal.Landed && e.Kind == handoff.Final
			l.closeIfIdle(e.Task)
		}
	case journal.Cancelled:
		delete(l.Orders.Overrides, e.Task)
		l.cancelled(e, d)
	case journal.Started:
		l.started(e, d)
	case journal.Conversation:
		r := l.Role(e.Role)
		r.Conversation.ID = e.ID
		l.remember(e.Role, r.Tasks...)
	case journal.State:
		r := l.Role(e.Role)
		r.State, r.Detail, r.Since = e.Kind, e.Text, e.Time
	case journal.Attention:
		a := Attention{Key: e.ID, Role: e.Role, Task: e.Task, Text: e.Text, Command: e.Remedy, Since: e.Time}
		if old, ok := l.Attention[e.ID]; ok {
			a.Since = old.Since
		}
		l.Attention[e.ID] = a
	case journal.Resolved:
		delete(l.Attention, e.ID)
	case journal.Asked:
		l.Asked++
		l.Questions = append(l.Questions, Question{ID: e.ID, Role: e.Role, Text: e.Text, Default: d.Default})
	case journal.Answered:
		l.Questions = slices.DeleteFunc(l.Questions, func(q Question) bool { return q.ID == e.ID })
	case journal.Overridden:
		l.Orders.Overrides = toggle(l.Orders.Overrides, e.Task, e.Kind, true)
	case journal.Paused, journal.Resumed:
		if e.Role == "" {
			l.Orders.Paused = e.Type == journal.Paused
		} else {
			l.Orders.Halted = toggle(l.Orders.Halted, e.Role, e.Kind, e.Type == journal.Paused)
		}
	}
}

// toggle adds a word to the list under key, or takes it out.
func toggle(lists map[string][]string, key, word string, in bool) map[string][]string {
	if lists == nil {
		lists = map[string][]string{}
	}
	lists[key] = slices.DeleteFunc(lists[key], func(w string) bool { return w == word })
	if in {
		lists[key] = append(lists[key], word)
	} else if len(lists[key]) == 0 {
		delete(lists, key)
	}
	return lists
}

func (l *Ledger) delivered(e journal.Event, d Details) {
	r := l.Role(e.Role)
	if r.Mail[e.ID] != nil {
		return
	}
	if r.Mail == nil {
		r.Mail = map[string]*Mail{}
	}
	r.Mail[e.ID] = &Mail{From: e.From, Task: e.Task, Kind: e.Kind, Since: e.Time, Quiet: d.Quiet}
	if keepsOpen(e.Kind) {
		t := l.open(e, d)
		t.Rework = e.Kind == handoff.Rework || t.Rework && IsWork(e.Kind)
	}
	l.unhold(d.Hold)
}

// open counts one more piece of mail for the event's task.
func (l *Ledger) open(e journal.Event, d Details) *Task {
	t := l.Tasks[e.Task]
	if t == nil {
		t = &Task{Started: e.Time}
		l.Tasks[e.Task] = t
	}
	t.Open++
	t.Commit = e.Commit
	t.Origins, t.Commits = union(t.Origins, d.Origin), union(t.Commits, e.Commits...)
	t.Shared = union(t.Shared, d.Shared...)
	return t
}

func union(list []string, more ...string) []string {
	for _, s := range more {
		if s != "" && !slices.Contains(list, s) {
			list = append(list, s)
		}
	}
	return list[max(len(list)-maxRemembered, 0):]
}

func less(list, out []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(s string) bool { return slices.Contains(out, s) })
}

func (l *Ledger) taken(e journal.Event) {
	r := l.Role(e.Role)
	m := r.Mail[e.ID]
	if m == nil {
		return
	}
	m.Taken = true
	if IsWork(m.Kind) {
		r.Tasks = append(slices.DeleteFunc(r.Tasks, func(task string) bool { return l.Tasks[task] == nil || task == m.Task }), m.Task)
		l.remember(e.Role, m.Task)
	}
}

// remember ties a role's conversation to tasks, for when they come back.
func (l *Ledger) remember(role string, tasks ...string) {
	for _, name := range tasks {
		if t, c := l.Tasks[name], l.Role(role).Conversation; t != nil && c.ID != "" {
			if t.Conversations == nil {
				t.Conversations = map[string]Conversation{}
			}
			t.Conversations[role] = c
		}
	}
}

func (l *Ledger) completed(e journal.Event) {
	r := l.Role(e.Role)
	if m := r.Mail[e.ID]; m != nil && keepsOpen(m.Kind) && l.Tasks[m.Task] != nil {
		l.release(m.Task)
	}
	delete(r.Mail, e.ID)
}

// release counts one piece of mail less for a task.
func (l *Ledger) release(task string) {
	if l.Tasks[task].Open--; l.Tasks[task].Landed {
		l.closeIfIdle(task)
	}
}

func (l *Ledger) closeIfIdle(task string) {
	if l.Tasks[task].Open <= 0 {
		delete(l.Tasks, task)
		delete(l.Orders.Overrides, task)
	}
}

func (l *Ledger) held(e journal.Event, d Details) {
	h := l.Held[e.ID]
	if h == nil {
		h = &Hold{From: e.From, Task: e.Task, Commit: e.Commit}
		l.Held[e.ID] = h
		if e.Commit != "" {
			l.open(e, d)
		}
	}
	h.Why, h.Text, h.Since = e.Kind, e.Text, e.Time
}

func (l *Ledger) unhold(name string) {
	if h := l.Held[name]; h != nil && h.Commit != "" && l.Tasks[h.Task] != nil {
		l.release(h.Task)
	}
	delete(l.Held, name)
}

// cancelled starts an order, or adds to it the commits of late mail.
func (l *Ledger) cancelled(e journal.Event, d Details) {
	orders := slices.DeleteFunc(l.Orders.Cancelled, func(c handoff.Cancellation) bool { return e.Time.Sub(c.At) > cancelledFor })
	i := slices.IndexFunc(orders, func(c handoff.Cancellation) bool { return c.Task == e.Task && slices.Contains(c.Origins, d.Origin) })
	if t := l.Tasks[e.Task]; i >= 0 {
		orders[i].Commits = union(orders[i].Commits, less(e.Commits, d.Shared)...)
	} else if t != nil {
		commits := union(nil, less(slices.Concat(e.Commits, t.Commits), t.Shared)...) // the event's have any copies among them
		orders = append(orders, handoff.Cancellation{Task: e.Task, At: e.Time, Origins: t.Origins, Commits: commits})
		delete(l.Tasks, e.Task)
		for _, r := range l.Roles {
			for _, m := range r.Mail {
				if m.Task == e.Task && keepsOpen(m.Kind) {
					m.Kind = KindCancelled // so that it counts for no later task of that name
				}
			}
		}
	}
	l.Orders.Cancelled = orders
}

func (l *Ledger) started(e journal.Event, d Details) {
	r := l.Role(e.Role)
	if !d.Resumed || r.Conversation.ID != e.ID {
		r.Tasks = nil
	}
	r.Conversation = Conversation{ID: e.ID, Under: d.Under}
	for _, m := range r.Mail {
		if m.Taken && IsWork(m.Kind) {
			r.Tasks = union(r.Tasks, m.Task)
		}
	}
	l.remember(e.Role, r.Tasks...)
}
