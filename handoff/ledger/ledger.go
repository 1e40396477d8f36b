// Package ledger folds the journal into the swarm's present state. It holds
// only what is still open, so its size does not grow with the history.
package ledger

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"swarmforge/handoff"
)

// Ledger is the swarm's state as of one place in the journal.
type Ledger struct {
	Offset    int64                `json:"offset"`
	Roles     map[string]*Role     `json:"roles"`
	Tasks     map[string]*Task     `json:"tasks"`
	Held      map[string]*Hold     `json:"held"` // by the name of the mail's file
	Attention map[string]Attention `json:"attention"`
	Questions []Question           `json:"questions,omitempty"`
	// Asked counts the questions there have ever been, which numbers them.
	Asked  int            `json:"asked,omitempty"`
	Orders handoff.Orders `json:"orders"`
}

// Role is what is known of one agent and its inbox.
type Role struct {
	State  string    `json:"state,omitempty"`
	Detail string    `json:"detail,omitempty"`
	Since  time.Time `json:"since,omitzero"`

	// Conversation is the agent's current one, and Tasks are those it took in it.
	Conversation Conversation `json:"conversation,omitzero"`
	Tasks        []string     `json:"tasks,omitempty"`

	Mail map[string]*Mail `json:"mail,omitempty"` // unfinished, by file name
}

// MayContinue reports whether the role's conversation knows of no task, or of this one.
func (r *Role) MayContinue(task string) bool {
	return len(r.Tasks) == 0 || slices.Contains(r.Tasks, task)
}

// Conversation is a history that an agent CLI can resume.
type Conversation struct {
	ID string `json:"id,omitempty"`
	// Under identifies the agent and the rules that it began with.
	Under string `json:"under,omitempty"`
}

// Mail is an unfinished item of an inbox.
type Mail struct {
	From  string    `json:"from"`
	Task  string    `json:"task,omitempty"`
	Kind  string    `json:"kind"`
	Since time.Time `json:"since"`
	Taken bool      `json:"taken,omitempty"`
	Quiet bool      `json:"quiet,omitempty"`
}

// Kinds of mail beside those of the kind header.
const (
	KindNote  = handoff.Note
	KindDraft = "draft" // a git handoff with no kind
	KindMerge = "merge" // a draft that is merged and not handed on

	KindCancelled = "cancelled" // what any git handoff becomes when its task is
)

// KindOf returns the kind under which the journal records m.
func KindOf(m *handoff.Message) string {
	switch kind := m.Get(handoff.Kind); {
	case !m.IsGit() && kind != handoff.Aside && kind != handoff.Consult:
		return KindNote
	case kind != "":
		return kind
	case m.MergeOnly():
		return KindMerge
	}
	return KindDraft
}

// IsWork reports whether mail of this kind gives its recipient a task.
func IsWork(kind string) bool {
	return kind == handoff.Forward || kind == handoff.Rework || kind == KindDraft
}

// keepsOpen reports whether a task lives while mail of this kind is unfinished.
func keepsOpen(kind string) bool {
	return IsWork(kind) || kind == handoff.Final || kind == KindMerge || kind == handoff.Again
}

// Task is a task that has not ended.
type Task struct {
	Started time.Time `json:"started"`
	Origins []string  `json:"origins,omitempty"`
	Commit  string    `json:"commit"`
	Commits []string  `json:"commits,omitempty"` // its own, oldest first
	Shared  []string  `json:"shared,omitempty"`  // made for it and for others
	// Open counts its unfinished and held mail.
	Open int `json:"open"`
	// Rework is set from when it is sent back until it has come round again.
	Rework bool `json:"rework,omitempty"`
	// Landed is set if it is on its plan's branch while its last item is unfinished.
	Landed bool `json:"landed,omitempty"`
	// Conversations holds, by role, the conversation that worked on it.
	Conversations map[string]Conversation `json:"conversations,omitempty"`
}

// Hold is mail that waits in its sender's held folder.
type Hold struct {
	From   string    `json:"from"`
	Task   string    `json:"task,omitempty"`
	Commit string    `json:"commit,omitempty"` // set if it keeps its task open
	Why    string    `json:"why"`
	Text   string    `json:"text"`
	Since  time.Time `json:"since"`
	// Released lists the reasons that the person has set aside.
	Released []string `json:"released,omitempty"`
}

// Question is an agent's question to the person.
type Question struct {
	ID   string `json:"id"`
	Role string `json:"role"`
	Text string `json:"text"`
	// Default is what the agent goes on with meanwhile. Without one, it waits.
	Default string `json:"default,omitempty"`
}

// Attention is something that needs the person.
type Attention struct {
	Key     string    `json:"key"`
	Role    string    `json:"role,omitempty"`
	Task    string    `json:"task,omitempty"`
	Text    string    `json:"text"`
	Command string    `json:"command"`
	Since   time.Time `json:"since"`
}

// String says whom the attention concerns, and what is the matter.
func (a Attention) String() string {
	if a.Role == "" {
		return a.Text
	}
	return a.Role + ": " + a.Text
}

func newLedger() *Ledger {
	return &Ledger{Roles: map[string]*Role{}, Tasks: map[string]*Task{}, Held: map[string]*Hold{}, Attention: map[string]Attention{}}
}

// Role returns what is known of a role, which may be nothing.
func (l *Ledger) Role(name string) *Role {
	r := l.Roles[name]
	if r == nil {
		r = &Role{}
		l.Roles[name] = r
	}
	return r
}

// AttentionList returns what needs the person, oldest first.
func (l *Ledger) AttentionList() []Attention {
	list := slices.AppendSeq([]Attention{}, maps.Values(l.Attention))
	slices.SortFunc(list, func(a, b Attention) int { return cmp.Or(a.Since.Compare(b.Since), cmp.Compare(a.Key, b.Key)) })
	return list
}

// Waits reports whether a role waits for the answer to a blocking question,
// or to a consultation.
func (l *Ledger) Waits(role string) bool {
	for _, r := range l.Roles {
		for _, m := range r.Mail {
			if m.Kind == handoff.Consult && m.From == role {
				return true
			}
		}
	}
	return slices.ContainsFunc(l.Questions, func(q Question) bool { return q.Role == role && q.Default == "" })
}

// TaskNames returns the open tasks, sorted.
func (l *Ledger) TaskNames() []string { return slices.Sorted(maps.Keys(l.Tasks)) }
