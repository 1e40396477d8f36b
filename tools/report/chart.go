package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"swarmforge/handoff"
	"swarmforge/tools/tokens"
)

// mostBars is how many tasks have a bar of their own.
const mostBars = 20

// Chart compares use, dearest first.
type Chart struct {
	Bars []Bar
	// Rest is the use that has no bar.
	Rest tokens.Totals
}

// Bar is one name's use. Lengths are in percent of the chart's longest.
type Bar struct {
	Name string
	tokens.Totals
	Parts      []Part
	CostLength float64
}

// Part is the stretch of a bar that one kind of token takes.
type Part struct {
	Kind, Title   string
	Start, Length float64
}

// addUse charts the use of each role, and of the tasks that are shown.
func (r *Report) addUse(team *handoff.Team, o Options) error {
	scope, all := tokens.Scope{Since: o.Since, Tasks: tokens.AllTasks}, len(r.Tasks) == r.Begun
	if !all {
		scope.TasksSince = slices.MinFunc(r.Tasks, func(a, b *Task) int { return a.Began.Compare(b.Began) }).Began
	}
	used, err := tokens.ForTeam(team, o.Getenv).Count(scope)
	if err != nil {
		return err
	}
	var byTask []tokens.Row
	shown := r.byName()
	for _, row := range used.By(tokens.ByTask) {
		if t := shown[row.Task]; t != nil {
			t.Used = row.Totals
		} else if !all {
			continue // the scope may hold only a part of it
		}
		byTask = append(byTask, row)
	}
	r.Total, r.Notices = used.Total, used.Notices
	r.ByRole = newChart(used.Total, used.By(tokens.ByRole), len(team.Members)+1)
	r.ByTask = newChart(used.Total, byTask, mostBars)
	return nil
}

// newChart gives bars to the dearest of some rows, which are parts of a total.
func newChart(total tokens.Totals, rows []tokens.Row, most int) Chart {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r tokens.Row) bool { return r.Total() == 0 })
	slices.SortStableFunc(rows, func(a, b tokens.Row) int {
		return cmp.Or(cmp.Compare(b.Cost, a.Cost), cmp.Compare(b.Total(), a.Total()))
	})
	shown := rows[:min(len(rows), most)]
	c := Chart{Rest: total}
	var longest, dearest int64
	for _, r := range shown {
		c.Rest = c.Rest.Less(r.Totals)
		longest, dearest = max(longest, r.Total()), max(dearest, int64(r.Cost))
	}
	for _, r := range shown {
		bar := Bar{Name: cmp.Or(r.Role, r.Task, "(no task)"), Totals: r.Totals, CostLength: percent(int64(r.Cost), dearest)}
		var before int64
		for i, n := range []int64{r.Input, r.Output, r.Cache()} {
			kind := [...]string{"input", "output", "cache"}[i]
			bar.Parts = append(bar.Parts, Part{kind, fmt.Sprint(kind, " ", n), percent(before, longest), percent(n, longest)})
			before += n
		}
		c.Bars = append(c.Bars, bar)
	}
	return c
}

func percent(part, whole int64) float64 {
	return math.Round(1e4*float64(part)/float64(max(whole, 1))) / 100
}
