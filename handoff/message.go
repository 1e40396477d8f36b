// Package handoff defines the mail that roles exchange, the mailboxes that hold
// it and the routes that it takes. Package desk works a mailbox for an agent,
// and package post carries mail between them.
package handoff

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"swarmforge/internal/git"
	"swarmforge/internal/text"
)

// MaxSize is the most bytes that a piece of mail may have.
const MaxSize = 1 << 20

// SwarmForge's headers.
const (
	ID            = "id"
	From          = "from"
	To            = "to"
	Recipient     = "recipient"
	Priority      = "priority"
	Type          = "type"
	Role          = "role"
	Task          = "task"
	Commit        = "commit"
	Summary       = "message"
	CreatedAt     = "created_at"
	EnqueuedAt    = "enqueued_at"
	DequeuedAt    = "dequeued_at"
	CompletedAt   = "completed_at"
	NonForwarding = "non-forwarding"
)

// Our headers.
const (
	Kind    = "kind"
	Card    = "card"    // the route that the task picked
	Branch  = "branch"  // where the task started, and so where it lands
	Origin  = "origin"  // the id of the task's first handoff
	Trail   = "trail"   // every sender so far, in order
	Commits = "commits" // what the sender itself committed for the task
	Shared  = "shared"  // what it committed for several tasks at once
	Quiet   = "quiet"   // "true" if the mail wakes nobody
	// Security is set while a task wants a security pass.
	Security = "security"
	// Unmerged is a commit of the task's that was kept out of the main checkout.
	Unmerged = "unmerged"
)

// Carried are the headers that follow a task from one handoff to the next.
var Carried = []string{Card, Branch, Plan, Brief, Files, DoneWhen, Budget, Security, Unmerged}

// The values of the Type header.
const (
	GitHandoff = "git_handoff"
	Note       = "note"
)

// The values of the Kind header.
const (
	Forward = "forward"
	Rework  = "rework"
	Copy    = "copy"
	Final   = "final"
	// Aside is a note that is read in passing, even in the middle of a task.
	Aside = "aside"
)

// Priorities; a lower one is worked first.
const (
	Urgent = "00"
	Early  = "40"
	Normal = "50"
)

// Senders that are not roles.
const (
	Person = "person"
	Swarm  = "swarm"
)

// Message is one piece of mail: headers, in order, and a body.
type Message struct {
	headers []header
	Body    string
}

type header struct{ key, value string }

// NewNote returns a note of normal priority.
func NewNote(from string, to []string, body string) *Message {
	m := newMessage(from, to, Note)
	m.Set(Summary, text.Cut(text.Line(body), MaxLine))
	m.Body = body
	return m
}

// NewAside returns an urgent note that its recipient reads in passing.
func NewAside(from, to, body string) *Message {
	return NewNote(from, []string{to}, body).Set(Priority, Urgent).Set(Kind, Aside)
}

// NewHandoff returns a git handoff of normal priority.
func NewHandoff(from string, to []string, task, commit string) *Message {
	m := newMessage(from, to, GitHandoff).Set(Role, from).Set(Task, task).Set(Commit, commit)
	m.Body = mergeLine + from + " " + commit
	return m
}

const mergeLine = "merge_and_process "

func newMessage(from string, to []string, typ string) *Message {
	return &Message{headers: []header{{ID, ""}, {From, from}, {To, strings.Join(to, ",")}, {Priority, Normal}, {Type, typ}}}
}

// Get returns a header's value, or "".
func (m *Message) Get(key string) string {
	if i := m.index(key); i >= 0 {
		return m.headers[i].value
	}
	return ""
}

// List returns the items of a header that holds several.
func (m *Message) List(key string) []string { return SplitList(m.Get(key)) }

// SplitList splits names that commas or spaces separate.
func SplitList(s string) []string {
	return strings.FieldsFunc(s, func(c rune) bool { return c == ',' || c == ' ' })
}

// Set sets a header, or removes it if value is empty, and returns m.
func (m *Message) Set(key, value string) *Message {
	value = strings.NewReplacer("\n", " ", "\r", " ").Replace(value)
	switch i := m.index(key); {
	case i >= 0 && value == "":
		m.headers = slices.Delete(m.headers, i, i+1)
	case i >= 0:
		m.headers[i].value = value
	case value == "":
	case key == Recipient:
		m.headers = slices.Insert(m.headers, m.index(To)+1, header{key, value})
	default:
		m.headers = append(m.headers, header{key, value})
	}
	return m
}

// Stamp sets a header to a time, and returns m.
func (m *Message) Stamp(key string, t time.Time) *Message {
	return m.Set(key, t.UTC().Format(time.RFC3339))
}

func (m *Message) index(key string) int {
	return slices.IndexFunc(m.headers, func(h header) bool { return h.key == key })
}

// Clone returns a copy that shares nothing with m.
func (m *Message) Clone() *Message { return &Message{slices.Clone(m.headers), m.Body} }

// IsGit reports whether m hands on a commit.
func (m *Message) IsGit() bool { return m.Get(Type) == GitHandoff }

// MergeOnly reports whether m's commit is to be merged and not handed on.
func (m *Message) MergeOnly() bool {
	return m.IsGit() && (m.Get(Kind) == Final || m.Get(Kind) == Copy || m.Get(NonForwarding) == "true")
}

// IsWork reports whether m gives its recipient a task.
func (m *Message) IsWork() bool { return m.IsGit() && !m.MergeOnly() }

// Wakes reports whether m's arrival is worth a turn of its recipient.
func (m *Message) Wakes() bool { return m.Get(Kind) != Copy && m.Get(Quiet) != "true" }

// TaskOrigin identifies m's task among others that had the same name.
func (m *Message) TaskOrigin() string {
	if origin := m.Get(Origin); origin != "" {
		return origin
	}
	return m.Get(ID)
}

// Remark returns what the sender wrote in words.
func (m *Message) Remark() string {
	if m.IsGit() && strings.HasPrefix(m.Body, mergeLine) {
		_, rest, _ := strings.Cut(m.Body, "\n")
		return strings.TrimSpace(rest)
	}
	if m.Body == "" {
		return m.Get(Summary)
	}
	return m.Body
}

// Recommit has a git handoff hand on another commit.
func (m *Message) Recommit(commit string) {
	m.Body = strings.Replace(m.Body, m.Get(Commit), commit, 1)
	m.Set(Commit, commit)
}

// AddRemark appends words to a git handoff's body, and returns m.
func (m *Message) AddRemark(remark string) *Message {
	if remark != "" {
		m.Body += "\n\n" + remark
	}
	return m
}

// Bytes returns m as it is stored.
func (m *Message) Bytes() []byte {
	var b []byte
	for _, h := range m.headers {
		b = fmt.Appendf(b, "%s: %s\n", h.key, h.value)
	}
	return fmt.Appendf(b, "\n%s\n", m.Body)
}

// Parse reads a stored message.
func Parse(content string) (*Message, error) {
	if strings.TrimSpace(content) == "" {
		return nil, errors.New("the file is empty")
	}
	head, body, _ := strings.Cut(content, "\n\n")
	m := &Message{Body: strings.TrimRight(body, "\n")}
	for i, line := range strings.Split(strings.TrimRight(head, "\n"), "\n") {
		key, value, ok := cutHeader(line)
		if !ok {
			return nil, fmt.Errorf("line %d is not a `key: value` header", i+1)
		}
		m.headers = append(m.headers, header{key, value})
	}
	switch typ := m.Get(Type); {
	case typ != Note && typ != GitHandoff:
		return nil, fmt.Errorf("its type is %.40q, not %s or %s", typ, GitHandoff, Note)
	case typ == GitHandoff && !git.IsHash(m.Get(Commit)):
		return nil, fmt.Errorf("its commit is %.70q, not a hash", m.Get(Commit))
	}
	return m, nil
}

func cutHeader(line string) (key, value string, ok bool) {
	key, value, ok = strings.Cut(line, ":")
	key = strings.ToLower(strings.TrimSpace(key))
	return key, strings.TrimSpace(value), ok && key != "" && !strings.ContainsAny(key, " \t\x00")
}
