package post

import (
	"fmt"
	"slices"

	"swarmforge/handoff"
	"swarmforge/internal/text"
)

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
