package guardrail

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"slices"
	"time"

	"swarmforge/adapters"
	"swarmforge/adapters/transcript"
	"swarmforge/constitution"
	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/internal/text"
)

// Stopped is the event for an agent that a guardrail stopped. Kind names the guardrail.
const Stopped journal.Type = "stopped"

// record is what must outlast the daemon. It is kept only once there is
// something that the logs would not tell again.
type record struct {
	Items []string  `json:"items"`
	Since time.Time `json:"since"`
	// Told names the guardrails of which the agent has been warned.
	Told    []string `json:"told,omitempty"`
	Stopped string   `json:"stopped,omitempty"` // at what
}

func (r record) continues(items []string) bool {
	return slices.ContainsFunc(items, func(name string) bool { return slices.Contains(r.Items, name) })
}

// stint is a role's time with one item or batch.
type stint struct {
	*Guard
	record
	member *handoff.Member

	weighed bool // limits are those of Items
	limits  constitution.Limits
	tally   tally

	follower     *transcript.Follower
	conversation string    // that it follows
	seen         time.Time // its last event
}

func attentionKey(role string) string { return Why + "/" + role + "/" }

// held returns the names of the items that a role works on.
func held(r *ledger.Role) (items []string) {
	for name, m := range r.Mail {
		if m.Taken && (ledger.IsWork(m.Kind) || m.Kind == ledger.KindNote) {
			items = append(items, name)
		}
	}
	slices.Sort(items)
	return items
}

// begin returns the stint for items that were taken at a time, which is zero if
// it is not known, or nil if there are none.
func (g *Guard) begin(m *handoff.Member, items []string, at time.Time) *stint {
	r, resumed := g.records[m.Name]
	if !resumed {
		g.book.Halt(m.Name, Why, false)
		g.book.SetAttention(attentionKey(m.Name))
		r = record{Items: items, Since: at}
	}
	if len(items) == 0 {
		return nil
	}
	return &stint{Guard: g, record: r, member: m}
}

// weigh reads the items for their budgets, and for when they were taken.
func (s *stint) weigh() {
	box := s.member.Mailbox
	_, batches, _ := handoff.List(box.Path(handoff.InProcess)) // what cannot be read has the role's limits
	budgets := make([]string, len(s.Items))
	for i, name := range s.Items {
		for _, batch := range append(batches, "") {
			if it, err := handoff.Read(box.Path(handoff.InProcess, batch, name)); err == nil {
				taken, _ := time.Parse(time.RFC3339, it.Get(handoff.DequeuedAt))
				budgets[i], s.Since = it.Get(constitution.BudgetHeader), cmp.Or(s.Since, taken)
			}
		}
	}
	s.Since = cmp.Or(s.Since, s.office.Now())
	s.limits, s.weighed = scale(s.member.Limits, budgets), true
}

// follow returns what to read for the stint, or nil if there is nothing.
func (s *stint) follow() *transcript.Follower {
	if s.Stopped != "" {
		return nil
	}
	logs, err := s.Logs(s.member.Agent)
	if err != nil {
		if !errors.Is(err, transcript.ErrUnknown) {
			s.flag("blind", "has no guardrails: "+err.Error(), "sf-tokens")
		}
		return nil
	}
	if !s.weighed {
		s.weigh()
	}
	id := s.book.Role(s.member.Name).Conversation.ID
	switch {
	case id == "" && (s.member.InRoot() || s.member.Mailbox.Shared):
		return nil // the folder's logs may be anyone's
	case s.follower == nil:
		s.tally, s.seen = newTally(s.Since), s.Since.Add(-time.Millisecond)
	case id == s.conversation:
		return s.follower
	}
	s.follower, s.conversation = logs.Follow(s.member.Dir, id, s.seen.Add(time.Millisecond)), id
	return s.follower
}

// review acts on what the log has gained.
func (s *stint) review(events []transcript.Event, err error) {
	if err != nil {
		s.flag("blind", "may escape its guardrails: "+err.Error(), "sf-tokens")
	} else {
		s.book.Clear(attentionKey(s.member.Name) + "blind")
	}
	for _, e := range events {
		s.tally.add(e)
		s.seen = e.Time
	}
	state := adapters.State(s.book.Role(s.member.Name).State)
	working := state == adapters.Busy || state == adapters.Unknown || state == adapters.Drafting
	s.tally.pass(s.office.Now(), working)
	if s.Stopped == "" {
		s.judge()
	}
}

func (s *stint) judge() {
	rails := s.tally.rails(s.limits)
	if i := slices.IndexFunc(rails, func(r rail) bool { return r.reached() && r.stops }); i >= 0 {
		s.stop(rails[i])
		return
	}
	for _, r := range rails {
		if r.reached() {
			s.flag(r.name, fmt.Sprintf("has reached %v%s, and goes on", r, s.on()), "swarm attach "+s.member.Name)
		} else {
			s.book.Clear(attentionKey(s.member.Name) + r.name)
		}
		if r.halfway() && !slices.Contains(s.Told, r.name) {
			s.Told = append(s.Told, r.name)
			s.save()
			s.tell(fmt.Sprintf("%d of at most %v%s. If you are stuck, change course or `swarm ask`.", r.used, r, s.on()), false)
			if r.stops { // worth breaking into the turn for
				s.Alert(s.member.Name)
			}
		}
	}
}

func (s *stint) stop(r rail) {
	role := s.member.Name
	s.Stopped = r.String()
	s.save()
	s.book.Halt(role, Why, true)
	s.Interrupt(role)
	s.book.Add(journal.Event{Type: Stopped, Role: role, Task: s.task(), Kind: r.name, Text: s.Stopped})
	s.book.SetAttention(attentionKey(role))
	s.flag("stop", fmt.Sprintf("was stopped at %s%s, and keeps its work", s.Stopped, s.on()), "swarm retry "+role)
}

// retry counts afresh, and wakes an agent that was stopped.
func (s *stint) retry() string {
	role := s.member.Name
	if s.Stopped != "" {
		s.tell(fmt.Sprintf("You were stopped at %s. Go on, in a better way.", s.Stopped), true)
	}
	s.record, s.follower = record{Items: s.Items, Since: s.office.Now()}, nil
	s.save()
	s.book.Halt(role, Why, false)
	s.book.SetAttention(attentionKey(role))
	return role + " goes on, and its guardrails count from now."
}

// tell sends the agent a note. Only one that wakes is worth a turn of its own.
func (s *stint) tell(words string, wake bool) {
	note := handoff.NewAside(handoff.Swarm, s.member.Name, words).Set(handoff.Task, s.task())
	if !wake {
		note.Set(handoff.Quiet, "true").Set(warningHeader, "half")
	}
	if err := s.office.Send(note); err != nil {
		log.Printf("tell %s of its guardrails: %v", s.member.Name, err)
	}
}

func (s *stint) flag(key, trouble, command string) {
	role := s.member.Name
	s.book.Flag(ledger.Attention{Key: attentionKey(role) + key, Role: role, Task: s.task(), Text: text.Line(trouble), Command: command})
}

func (s *stint) save() { s.records[s.member.Name], s.unsaved = s.record, true }

// task returns the task of the first item, if it has one.
func (s *stint) task() string {
	if m := s.book.Role(s.member.Name).Mail[s.Items[0]]; m != nil {
		return m.Task
	}
	return ""
}

// on names the work, as the end of a sentence.
func (s *stint) on() string {
	switch {
	case len(s.Items) > 1:
		return fmt.Sprintf(" on a batch of %d", len(s.Items))
	case s.task() != "":
		return " on " + s.task()
	}
	return ""
}
