package tokens

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"
)

// timeline says which tasks a role had at each moment.
type timeline []stretch

// stretch lasts from its start until the next one's.
type stretch struct {
	start int64 // in milliseconds
	tasks []string
}

// timelines returns the timeline of each role that has spans.
func timelines(spans []Span) map[string]timeline {
	type edge struct {
		at   int64
		task string
		step int
	}
	edges := map[string][]edge{}
	for _, s := range spans {
		if s.To.IsZero() {
			edges[s.Role] = append(edges[s.Role], edge{s.From.UnixMilli(), s.Task, 1})
		} else if s.To.After(s.From) {
			edges[s.Role] = append(edges[s.Role], edge{s.From.UnixMilli(), s.Task, 1}, edge{s.To.UnixMilli(), s.Task, -1})
		}
	}
	lines := map[string]timeline{}
	for role, edges := range edges {
		slices.SortStableFunc(edges, func(a, b edge) int { return cmp.Compare(a.at, b.at) })
		var line timeline
		open := map[string]int{}
		for i, e := range edges {
			if open[e.task] += e.step; open[e.task] == 0 {
				delete(open, e.task)
			}
			if i+1 == len(edges) || edges[i+1].at != e.at {
				unnamed := make([]string, max(open[""]-1, 0)) // each takes its share
				line = append(line, stretch{e.at, append(unnamed, slices.Sorted(maps.Keys(open))...)})
			}
		}
		lines[role] = line
	}
	return lines
}

// at returns the tasks at a moment, in order of name, and when they next change.
func (t timeline) at(moment int64) (tasks []string, until int64) {
	next := sort.Search(len(t), func(i int) bool { return t[i].start > moment })
	if until = math.MaxInt64; next < len(t) {
		until = t[next].start
	}
	if next > 0 {
		tasks = t[next-1].tasks
	}
	return tasks, until
}
