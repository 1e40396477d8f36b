package post

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/durable"
	"swarmforge/internal/git"
	"swarmforge/internal/journal"
	"swarmforge/internal/text"
)

// Reasons for holding mail.
const (
	HoldApproval = "approval"
	HoldRounds   = "rounds"
	HoldCarried  = "carried"
)

// Hold is a reason to keep mail from its recipients.
type Hold struct {
	Why, Text string
	// Remedy is the command that frees it, if that is up to the person.
	Remedy string
}

// A HoldRule returns why a message must wait, or nil. Rules are asked again
// whenever a task moves, so mail goes on as soon as none objects.
type HoldRule func(*handoff.Message) *Hold

// objection returns the first hold on a letter that the person has not set aside.
func (o *Office) objection(l letter) *Hold {
	for _, rule := range o.holds {
		if h := rule(l.Message); h != nil && !o.released(l, h.Why) {
			return h
		}
	}
	return nil
}

func (o *Office) released(l letter, why string) bool {
	h := o.Book.Held[l.Name()]
	return h != nil && slices.Contains(h.Released, why)
}

// hold reports whether a letter must wait, and records why.
func (o *Office) hold(l letter) bool {
	h := o.objection(l)
	if h == nil || h.Remedy == "" {
		o.Book.Clear(holdKey(l.Name()))
	}
	if h == nil {
		return false
	}
	if old := o.Book.Held[l.Name()]; old == nil || old.Why != h.Why || old.Text != h.Text {
		e := event(journal.Held, l.Message)
		e.ID, e.Kind, e.Text = l.Name(), h.Why, h.Text
		o.Book.Add(e)
	}
	if h.Remedy != "" {
		o.Book.Flag(ledger.Attention{Key: holdKey(l.Name()), Role: l.Get(handoff.From), Task: l.Get(handoff.Task), Text: h.Text, Command: h.Remedy})
	}
	return true
}

func holdKey(name string) string { return "held/" + name }

// held returns the letters that wait.
func (o *Office) held() []letter {
	var letters []letter
	for _, b := range o.boxes {
		names, _ := b.Names(handoff.Held) // what cannot be read now stays held
		for _, name := range names {
			if it, err := handoff.Read(b.Path(handoff.Held, name)); err == nil {
				letters = append(letters, letter{it, b})
			}
		}
	}
	return letters
}

// releaseHeld returns to its outbox each letter that need wait no longer.
func (o *Office) releaseHeld() error {
	var err error
	for _, l := range o.held() {
		if o.Book.Orders.Cancels(l.Message) || !o.hold(l) {
			err = errors.Join(err, durable.Move(l.Path, l.from.Path(handoff.Outbox, l.Name())))
			l.from.outgoing = true
		}
	}
	for name := range o.Book.Held {
		if !slices.ContainsFunc(o.boxes, func(b *box) bool {
			return exists(b.Path(handoff.Held, name)) || exists(b.Path(handoff.Outbox, name))
		}) {
			o.drop(name, "its file is gone")
		}
	}
	return err
}

// drop forgets held mail that will never go on.
func (o *Office) drop(name, why string) {
	if h := o.Book.Held[name]; h != nil {
		o.Book.Clear(holdKey(name))
		o.Book.Add(journal.Event{Type: journal.Dropped, ID: name, From: h.From, Task: h.Task, Text: why})
		o.ending[h.Task] = true
	}
}

// tooManyRounds holds a task or a thread of notes that keeps coming back.
func (o *Office) tooManyRounds(m *handoff.Message) *Hold {
	if m.MergeOnly() || m.Get(handoff.From) == handoff.Person {
		return nil
	}
	trail := m.List(handoff.Trail)
	for _, name := range m.List(handoff.To) {
		to, err := o.Team.Member(name)
		if err != nil {
			continue
		}
		visits := len(slices.DeleteFunc(slices.Clone(trail), func(role string) bool { return role != to.Name }))
		if visits <= to.Limits.Rounds {
			continue
		}
		what, subject := "a thread of notes", m.Get(handoff.From)
		if m.IsGit() {
			what, subject = m.Get(handoff.Task), m.Get(handoff.Task)
		}
		return &Hold{HoldRounds, fmt.Sprintf("%s has come back to %s %d times and is held", what, to.Name, to.Limits.Rounds), text.Shell("swarm", "retry", subject)}
	}
	return nil
}

// lastVisits shortens a trail to one visit a role, which starts the count anew.
func lastVisits(trail []string) []string {
	var short []string
	for i, role := range trail {
		if !slices.Contains(trail[i+1:], role) {
			short = append(short, role)
		}
	}
	return short
}

// carriesRework holds a finished task that would land another's rejected work.
func (o *Office) carriesRework(m *handoff.Message) *Hold {
	if !m.MergeOnly() || m.Get(handoff.Kind) == handoff.Copy || m.InPlan() {
		return nil
	}
	task := m.Get(handoff.Task)
	if role := o.otherFork(m); role != "" {
		return &Hold{Why: HoldCarried, Text: fmt.Sprintf("%s lands when %s has finished it too", task, role)}
	}
	if blockers := o.blockers(m.Get(handoff.Commit), map[string]bool{task: true}); len(blockers) > 0 {
		return &Hold{Why: HoldCarried, Text: fmt.Sprintf("%s lands after %s, whose commits it carries", task, strings.Join(blockers, ", "))}
	}
	return nil
}

// otherFork returns a role that works on m's task and that m has not come through.
func (o *Office) otherFork(m *handoff.Message) string {
	if t := o.Book.Tasks[m.Get(handoff.Task)]; t == nil || m.Get(handoff.Kind) != handoff.Final {
		return ""
	}
	for _, member := range o.Team.Members {
		if slices.Contains(m.List(handoff.Trail), member.Name) {
			continue
		}
		for _, mail := range o.Book.Role(member.Name).Mail {
			if mail.Task == m.Get(handoff.Task) && ledger.IsWork(mail.Kind) {
				return member.Name
			}
		}
	}
	return ""
}

// wouldLeak reports whether a letter is a copy that would bring held or returned
// work into the main checkout. Such a copy is not sent: the work comes when it lands.
func (o *Office) wouldLeak(l letter, to *handoff.Member) bool {
	if l.Get(handoff.Kind) != handoff.Copy || !to.InRoot() {
		return false
	}
	from, err := o.Team.Member(l.Get(handoff.From))
	return err == nil && from.Approve || len(o.blockers(l.Get(handoff.Commit), map[string]bool{l.Get(handoff.Task): true})) > 0
}

// blockers returns the held or reworked tasks whose commits a commit carries.
// Finished tasks that wait only for each other may all land.
func (o *Office) blockers(commit string, landing map[string]bool) []string {
	holds := map[string]*ledger.Hold{}
	for _, h := range o.Book.Held {
		if h.Commit != "" {
			holds[h.Task] = h
		}
	}
	var names []string
	for name, t := range o.Book.Tasks {
		h := holds[name]
		if landing[name] || !t.Rework && h == nil {
			continue
		}
		carried, err := git.Repo{Dir: o.Team.Project.Root}.Contained(slices.Concat(t.Commits, t.Shared), commit)
		if err == nil && len(carried) == 0 {
			continue
		}
		if h != nil && h.Why == HoldCarried {
			if landing[name] = true; len(o.blockers(h.Commit, landing)) == 0 {
				continue
			}
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}
