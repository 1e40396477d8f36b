package keeper

import (
	"slices"

	"swarmforge/handoff"
	"swarmforge/tools/memory/learn"
	"swarmforge/tools/tokens"
)

// AddUsage gives outcomes their tokens and cost, and the model that used most.
// Tasks of one name share their use evenly. It reads the agents' logs.
func AddUsage(team *handoff.Team, getenv func(string) string, outcomes []learn.Outcome) error {
	if len(outcomes) == 0 {
		return nil
	}
	first := slices.MinFunc(outcomes, func(a, b learn.Outcome) int { return a.Began.Compare(b.Began) })
	report, err := tokens.ForTeam(team, getenv).Count(tokens.Scope{Tasks: tokens.AllTasks, TasksSince: first.Began})
	if err != nil {
		return err
	}
	totals, busiest, sharers := map[tokens.Key]tokens.Totals{}, map[tokens.Key]tokens.Row{}, map[tokens.Key]int64{}
	for _, row := range report.By(tokens.ByRole, tokens.ByTask) {
		totals[row.Key] = row.Totals
	}
	for _, row := range report.By(tokens.ByRole, tokens.ByTask, tokens.ByModel) {
		if key := (tokens.Key{Role: row.Role, Task: row.Task}); row.Total() > busiest[key].Total() {
			busiest[key] = row
		}
	}
	for _, o := range outcomes {
		if key := (tokens.Key{Role: o.Role, Task: o.Task}); totals[key].Total() > 0 {
			sharers[key]++
		}
	}
	for i := range outcomes {
		o := &outcomes[i]
		key := tokens.Key{Role: o.Role, Task: o.Task}
		if sharers[key] == 0 {
			continue
		}
		o.Model, o.Tokens = busiest[key].Model, totals[key].Total()/sharers[key]
		if totals[key].Unpriced == 0 { // part of a cost would pass for a low one
			o.Cost = totals[key].Cost.Dollars() / float64(sharers[key])
		}
	}
	return nil
}
