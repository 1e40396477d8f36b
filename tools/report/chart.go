package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"swarmforge/tools/tokens"
)

// mostBars is how many tasks have a bar of their own.
const mostBars = 20

// Chart compares use, dearest first.
type Chart struct {
	Bars []Bar
	// Rest sums up the Others that have no bar.
	Rest   tokens.Totals
	Others int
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

func newChart(rows []tokens.Row, most int) Chart {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r tokens.Row) bool { return r.Total() == 0 })
	slices.SortStableFunc(rows, func(a, b tokens.Row) int {
		return cmp.Or(cmp.Compare(b.Cost, a.Cost), cmp.Compare(b.Total(), a.Total()))
	})
	shown := rows[:min(len(rows), most)]
	c := Chart{Others: len(rows) - len(shown)}
	for _, r := range rows[len(shown):] {
		c.Rest.Input += r.Input
		c.Rest.Output += r.Output
		c.Rest.CacheRead += r.CacheRead
		c.Rest.CacheWrite += r.CacheWrite
		c.Rest.Cost += r.Cost
		c.Rest.Unpriced += r.Unpriced
	}
	var longest, dearest int64
	for _, r := range shown {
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
