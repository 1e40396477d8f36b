package tokens

import (
	"cmp"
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

// timelineOf returns a role's timeline.
func timelineOf(role string, spans []Span) timeline {
	type edge struct {
		at   int64
		task string
		step int
	}
	var edges []edge
	for i := range spans {
		s := &spans[i]
		if s.Role != role {
			continue
		}
		if from, to := s.From.UnixMilli(), s.To.UnixMilli(); s.To.IsZero() {
			edges = append(edges, edge{from, s.Task, 1})
		} else if to > from {
			edges = append(edges, edge{from, s.Task, 1}, edge{to, s.Task, -1})
		}
	}
	slices.SortStableFunc(edges, func(a, b edge) int { return cmp.Compare(a.at, b.at) })
	line := make(timeline, 0, len(edges))
	var open []string // sorted, with a task for each span that has it
	for i, e := range edges {
		if at, _ := slices.BinarySearch(open, e.task); e.step > 0 {
			open = slices.Insert(open, at, e.task)
		} else {
			open = slices.Delete(open, at, at+1)
		}
		if i+1 == len(edges) || edges[i+1].at != e.at {
			// A task counts once, but each span without one takes its share.
			tasks := slices.CompactFunc(slices.Clone(open), func(a, b string) bool { return a == b && a != "" })
			line = append(line, stretch{e.at, tasks})
		}
	}
	return line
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
