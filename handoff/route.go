package handoff

import (
	"fmt"
	"maps"
	"slices"

	"swarmforge/constitution"
	"swarmforge/internal/git"
	"swarmforge/internal/text"
)

// TaskRefs begins the name of every TaskRef.
const TaskRefs = "refs/swarm/tasks/"

// TaskRef returns the ref that holds a task's newest commit.
func TaskRef(task string) string { return TaskRefs + git.RefPart(task) }

// Route is one task's way through a team.
type Route struct {
	team  *Team
	card  []string // nil for the default route
	trail []string
}

// First returns the role that tasks return to.
func (t *Team) First() *Member { return t.Members[0] }

// Route returns the route of a task that picked card ("" for none) and has
// passed through the roles in trail.
func (t *Team) Route(card string, trail []string) (Route, error) {
	roles, ok := t.Config.Cards[card]
	if card != "" && !ok {
		return Route{}, fmt.Errorf("the conf has no card %q%s", card, text.Suggest(card, slices.Sorted(maps.Keys(t.Config.Cards))))
	}
	return Route{t, roles, trail}, nil
}

// After returns who gets m's work. It is empty at the end of the route.
func (r Route) After(m *Member) []string {
	next := r.next(m)
	to := make([]string, len(next))
	for i, base := range next {
		to[i] = r.worker(base)
	}
	return to
}

func (r Route) next(m *Member) []string {
	if r.card == nil {
		return m.Next
	}
	i := slices.Index(r.card, m.Base) // from outside the card, work goes to its start
	return r.card[i+1 : min(i+2, len(r.card))]
}

// Before returns who gets m's rework, or "" at the start of the route.
func (r Route) Before(m *Member) string {
	for _, name := range slices.Backward(r.trail) {
		if other, err := r.team.Member(name); err == nil && slices.Contains(r.next(other), m.Base) {
			return other.Name
		}
	}
	// The task left its route, or joined it halfway.
	upTo := slices.Index(r.trail, m.Name)
	if upTo < 0 {
		upTo = len(r.trail)
	}
	for _, name := range slices.Backward(r.trail[:upTo]) {
		if other, err := r.team.Member(name); err == nil {
			return other.Name
		}
	}
	return ""
}

// Home returns who gets the task at the end of its route.
func (r Route) Home() string { return r.worker(r.team.First().Base) }

// Copies returns the earlier roles that get a merge-only copy of m's work.
func (r Route) Copies(m *Member) []string {
	var earlier []string
	for _, other := range r.team.Members {
		if other.Base == m.Base {
			break
		}
		if !other.OffRoute && (r.card == nil || slices.Contains(r.card, other.Base)) {
			earlier = append(earlier, other.Name)
		}
	}
	switch before := r.Before(m); {
	case m.Copies == constitution.BackAll:
		return earlier
	case m.Copies != constitution.BackOne:
		return nil
	case before != "":
		return []string{before}
	}
	return earlier[max(len(earlier)-1, 0):]
}

// worker returns the member of a pool that has had this task, else the pool.
func (r Route) worker(base string) string {
	for _, name := range slices.Backward(r.trail) {
		if m, err := r.team.Member(name); err == nil && m.Base == base {
			return m.Name
		}
	}
	return base
}
