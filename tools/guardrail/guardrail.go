// Package guardrail watches what agents do on their work, in the logs of their
// CLIs, and stops one that runs away.
package guardrail

import (
	"errors"
	"io/fs"
	"log"
	"slices"
	"strings"
	"time"

	"swarmforge/adapters/transcript"
	"swarmforge/handoff/ledger"
	"swarmforge/handoff/post"
	"swarmforge/internal/background"
	"swarmforge/internal/durable"
	"swarmforge/internal/journal"
)

const (
	// Why is the reason for which a role is halted.
	Why = "guardrail"

	// interval is how often the log of a role with work is read.
	interval = 500 * time.Millisecond
	never    = time.Hour

	recordsFile = "guardrails.json"
)

// Options connect a Guard to the running agents. Without them, it only answers
// `swarm retry`.
type Options struct {
	// Logs returns the logs of a CLI, or transcript.ErrUnknown.
	Logs func(agent string) (*transcript.Source, error)
	// Interrupt ends the turn of a halted role. Alert has a role read its notes
	// in mid-turn.
	Interrupt, Alert func(role string)
	// Poke asks, from any goroutine, for a Step soon.
	Poke func()
}

// Guard is the daemon's part that keeps the guardrails. It is for one goroutine.
type Guard struct {
	Options
	office *post.Office
	book   *ledger.Book

	stints  map[string]*stint // by role
	records map[string]record
	unsaved bool
	// moved holds the roles whose work may have changed, and when.
	moved map[string]time.Time

	job  background.Job[[]reading]
	next time.Time
}

// reading is what a stint's log has gained.
type reading struct {
	stint    *stint
	follower *transcript.Follower
	events   []transcript.Event
	err      error
}

// Open returns the guard of an office's roles.
func Open(office *post.Office, o Options) *Guard {
	g := &Guard{Options: o, office: office, book: office.Book, stints: map[string]*stint{}, moved: map[string]time.Time{}}
	err := durable.ReadJSON(office.Team.Project.State(recordsFile), &g.records)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		log.Printf("%v; guardrails count from when each role took its work", err)
	}
	if err != nil || g.records == nil {
		g.records = map[string]record{}
	}
	for _, m := range office.Team.Members {
		g.moved[m.Name] = time.Time{}
	}
	g.book.Subscribe(g.notice)
	office.Retriers = append(office.Retriers, g.retry)
	return g
}

func (g *Guard) notice(e journal.Event) {
	switch e.Type {
	case journal.Taken:
		g.moved[e.Role] = e.Time
	case journal.Completed:
		g.moved[e.Role] = time.Time{}
	case journal.Cancelled:
		for role := range g.stints {
			g.moved[role] = time.Time{}
		}
	}
}

func (g *Guard) retry(a ledger.Attention) string {
	g.sortOut()
	if s := g.stints[a.Role]; s != nil && strings.HasPrefix(a.Key, attentionKey(a.Role)) {
		return s.retry()
	}
	return ""
}

// Step does what is due, and returns how long until more may be.
func (g *Guard) Step() (time.Duration, error) {
	g.sortOut()
	readings, _ := g.job.Result()
	for _, r := range readings {
		if g.stints[r.stint.member.Name] == r.stint && r.stint.follower == r.follower {
			r.stint.review(r.events, r.err)
		}
	}
	wait := g.read()
	if !g.unsaved {
		return wait, nil
	}
	err := durable.WriteJSON(g.office.Team.Project.State(recordsFile), g.records)
	g.unsaved = err != nil
	return wait, err
}

// sortOut gives a stint to each role that has work in process, and to no other.
func (g *Guard) sortOut() {
	for role, at := range g.moved {
		delete(g.moved, role)
		m, err := g.office.Team.Member(role)
		if err != nil {
			continue
		}
		items := held(g.book.Role(role))
		if m == g.office.Team.First() { // the person talks to it
			items = nil
		}
		if r, ok := g.records[role]; ok && !r.continues(items) {
			delete(g.records, role)
			g.unsaved = true
		}
		s := g.stints[role]
		if s == nil || !s.continues(items) {
			s = g.begin(m, items, at)
		}
		if g.stints[role] = s; s == nil {
			delete(g.stints, role)
		} else if !slices.Equal(s.Items, items) {
			s.Items, s.weighed = items, false
		}
	}
}

// read has the logs of the stints read, if that is due.
func (g *Guard) read() time.Duration {
	now := g.office.Now()
	switch {
	case g.Logs == nil || len(g.stints) == 0 || g.job.Running():
		return never
	case now.Before(g.next):
		return g.next.Sub(now)
	}
	g.next = now.Add(interval)
	var readings []reading
	for _, s := range g.stints {
		if f := s.follow(); f != nil {
			readings = append(readings, reading{stint: s, follower: f})
		}
	}
	if len(readings) > 0 {
		g.job.Start(func() []reading {
			for i := range readings {
				readings[i].events, readings[i].err = readings[i].follower.Next()
			}
			return readings
		}, g.Poke)
	}
	return interval
}
