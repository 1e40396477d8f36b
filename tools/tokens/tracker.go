package tokens

import (
	"strings"
	"time"

	"swarmforge/adapters"
	"swarmforge/adapters/transcript"
	"swarmforge/handoff"
	"swarmforge/handoff/post"
	"swarmforge/internal/background"
	"swarmforge/internal/journal"
	"swarmforge/internal/project"
)

const (
	// turnLag is how long a turn may have run when it is first seen.
	turnLag = time.Second
	// firstLook is how far into a long turn its conversation is looked for.
	// Each further look waits as long again as the turn has run, up to longestWait.
	firstLook, longestWait = 5 * time.Second, time.Minute
)

// Tracker is the daemon's part that notices when a CLI has moved to another
// conversation by itself, as after /clear. A turn is always logged, so the one
// conversation that grew during a role's turn is the role's. It is for one goroutine.
type Tracker struct {
	office *post.Office
	logs   func(agent string) (*transcript.Source, error)
	poke   func()

	turns map[string]*turn // by role, until its conversation is known
	job   background.Job[*turn]
}

// turn is a time during which a role was busy.
type turn struct {
	member     *handoff.Member
	began, due time.Time // due is zero while no look is
	ended      bool
	active     []transcript.Conversation
}

// Track returns the tracker of an office's roles. It calls poke from any goroutine.
func Track(office *post.Office, logs func(agent string) (*transcript.Source, error), poke func()) *Tracker {
	t := &Tracker{office: office, logs: logs, poke: poke, turns: map[string]*turn{}}
	for name, r := range office.Book.Roles { // turns that an earlier daemon saw begin
		t.notice(journal.Event{Type: journal.State, Role: name, Kind: r.State, Time: r.Since})
	}
	office.Book.Subscribe(t.notice)
	return t
}

func (t *Tracker) notice(e journal.Event) {
	switch running := t.turns[e.Role]; {
	case e.Type == journal.Started, e.Type == journal.Conversation:
		delete(t.turns, e.Role)
	case e.Type != journal.State:
	case e.Kind == string(adapters.Busy) && (running == nil || running.ended):
		if m, err := t.office.Team.Member(e.Role); err == nil {
			t.turns[e.Role] = &turn{member: m, began: e.Time.Add(-turnLag), due: e.Time.Add(firstLook)}
		}
	case e.Kind == string(adapters.Idle) && running != nil:
		running.ended, running.due = true, e.Time.Add(turnLag)
	}
}

// Step does what is due, and returns how long until more may be.
func (t *Tracker) Step() (time.Duration, error) {
	if looked, ok := t.job.Result(); ok && t.turns[looked.member.Name] == looked {
		t.conclude(looked)
	}
	now, wait := t.office.Now(), time.Hour
	for role, next := range t.turns {
		logs, err := t.logs(next.member.Agent)
		switch {
		case err != nil:
			delete(t.turns, role)
		case next.due.IsZero() || t.job.Running():
		case now.Before(next.due):
			wait = min(wait, next.due.Sub(now))
		default:
			next.due = time.Time{}
			t.job.Start(func() *turn {
				if next.active, err = logs.Active(next.member.Dir, next.began); err != nil {
					next.active = nil // a log that cannot be read may be the one
				}
				return next
			}, t.poke)
		}
	}
	return wait, nil
}

func (t *Tracker) conclude(looked *turn) {
	m, book := looked.member, t.office.Book
	ranCommand := t.office.Inbox(m.Name).Seen.After(looked.began)
	c, sure := whose(m, looked.active, ranCommand)
	switch now := t.office.Now(); {
	case sure, looked.ended && looked.due.IsZero():
		delete(t.turns, m.Name)
	case !looked.ended: // its log may begin late, and the guardrails need it
		looked.due = now.Add(min(now.Sub(looked.began), longestWait))
	}
	for _, r := range book.Roles {
		sure = sure && r.Conversation.ID != c.ID
	}
	if sure {
		book.Add(journal.Event{Type: journal.Conversation, Role: m.Name, ID: c.ID, Kind: m.Agent})
	}
}

// whose picks a role's conversation from those that grew during its turn. Where
// others work too, a screen that only looked busy must not win it theirs, so it
// takes the role's title, or a swarm command as proof of a real turn.
func whose(m *handoff.Member, active []transcript.Conversation, ranCommand bool) (c transcript.Conversation, sure bool) {
	if len(active) != 1 {
		return c, false
	}
	c = active[0]
	alone := !m.InRoot() && !m.Mailbox.Shared
	return c, adapters.IsID(c.ID) && (alone || ranCommand || strings.EqualFold(c.Title, project.Title(m.Name)))
}
