package tokens

import (
	"sync"
	"time"

	"swarmforge/adapters/transcript"
	"swarmforge/handoff"
	book "swarmforge/handoff/ledger"
)

// A Meter counts a team's use, with the conversations and tasks that its journal
// names. Keep one for as long as the team stays the same: a repeated count reads
// only what is new. Any number of goroutines may share it.
type Meter struct {
	team    *handoff.Team
	counter *Counter

	mu   sync.Mutex
	work work
}

// Scope says what a Meter counts. The zero value is all use, and the quickest.
type Scope struct {
	Since time.Time
	Tasks Tasks
	// TasksSince limits AllTasks to the work that ended from then on.
	TasksSince time.Time
}

// Tasks says which tasks a report tells apart. Use for any other has no task.
type Tasks int

// The values of Tasks. Only AllTasks costs time for each task in its scope.
const (
	NoTasks   Tasks = iota
	OpenTasks       // without the use of an earlier task of the same name
	AllTasks
)

// ForTeam returns a team's Meter. It reads nothing yet. getenv finds the logs,
// and may be nil.
func ForTeam(team *handoff.Team, getenv func(string) string) *Meter {
	p := team.Project
	return &Meter{team: team, counter: New(Options{
		Logs:   transcript.Options{Project: p.Root, Getenv: getenv},
		Cache:  p.State("tokens"),
		Prices: team.Config.Prices,
	})}
}

// Count returns the team's use up to now.
func (m *Meter) Count(s Scope) (Report, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	p := m.team.Project
	past, err := m.work.catchUp(book.JournalPath(p), p.State("tokens-work"), s)
	if err != nil {
		return Report{}, err
	}
	q := Query{Since: s.Since, Spans: m.work.spans(s.Tasks, past)}
	for _, r := range m.team.Members {
		q.Roles = append(q.Roles, Role{Name: r.Name, Agent: r.Agent, Folder: r.Dir, Conversations: m.work.Conversations[r.Name]})
	}
	return m.counter.Count(q)
}
