package learn

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"swarmforge/internal/text"
)

// Strategy is a way of splitting a goal, and how its tasks have gone.
type Strategy struct {
	Name string `json:"name"`
	Record
}

// Strategies returns those that were tried, the most trusted first. Each task is one try.
func Strategies(outcomes []Outcome, now time.Time) []Strategy {
	records := map[string]Record{}
	var planned []Outcome
	for _, o := range outcomes {
		if o.Strategy != "" {
			planned = append(planned, o)
		}
	}
	for _, task := range Tasks(planned) {
		records[task.Strategy] = records[task.Strategy].with(task, now)
	}
	var all []Strategy
	for name, record := range records {
		all = append(all, Strategy{name, record})
	}
	slices.SortFunc(all, func(a, b Strategy) int {
		return cmp.Or(cmp.Compare(b.Maturity().Multiplier(), a.Maturity().Multiplier()),
			cmp.Compare(a.percentHarmful(), b.percentHarmful()), strings.Compare(a.Name, b.Name))
	})
	return all
}

// String returns the strategy's line in a plan's draft.
func (s Strategy) String() string {
	judgement := string(s.Maturity())
	if s.Avoid() {
		judgement = "avoid"
	}
	return fmt.Sprintf("%s: %s (%.0f of %d recent tasks failed)", judgement, text.Line(s.Name), s.Harmful, s.Observations())
}

// A role keeps failing a gate that refused this many of its latest tasks.
const (
	habit       = 3
	latestTasks = 5
)

// Reminders returns a line for each role that keeps failing a gate. Outcomes
// older than HalfLife do not count.
func Reminders(outcomes []Outcome, now time.Time) map[string]string {
	byRole := map[string][]Outcome{}
	for _, o := range outcomes {
		if now.Sub(o.Finished) <= HalfLife {
			byRole[o.Role] = append(byRole[o.Role], o)
		}
	}
	reminders := map[string]string{}
	for role, latest := range byRole {
		slices.SortStableFunc(latest, func(a, b Outcome) int { return a.Finished.Compare(b.Finished) })
		latest = latest[max(len(latest)-latestTasks, 0):]
		refused := map[string]int{}
		for _, o := range latest {
			for gate, n := range o.GateFailures {
				refused[gate] += min(n, 1)
			}
		}
		if gates := mostFirst(refused); len(gates) > 0 && refused[gates[0]] >= habit {
			reminders[role] = fmt.Sprintf("REMINDER: the %s gate refused %d of your last %d tasks; see to it before `swarm done`.",
				text.Line(gates[0]), refused[gates[0]], len(latest))
		}
	}
	return reminders
}
