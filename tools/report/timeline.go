package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"swarmforge/tools/status"
)

const (
	// columns is how finely a lane is drawn, however much has happened in it.
	columns = 600
	ticks   = 5
)

// Timeline is what each role did when.
type Timeline struct {
	From, To time.Time
	Lanes    []Lane
}

// Lane is one role's part of the Timeline.
type Lane struct {
	Role  string
	Bands []Band // working, waiting and blocked
}

// Band is the time that a role spent in one activity.
type Band struct {
	Activity status.Activity
	Total    time.Duration
	// Path covers each column in which the activity took the most time.
	Path string
}

// Columns returns the width of the space in which paths are drawn.
func (Timeline) Columns() int { return columns }

// Ticks returns evenly spaced moments from the start to the end.
func (t Timeline) Ticks() []string {
	span, layout := t.To.Sub(t.From), "15:04"
	if span < 10*time.Minute {
		layout = time.TimeOnly
	} else if span > 20*time.Hour {
		layout = "2 Jan 15:04"
	}
	labels := make([]string, ticks)
	for i := range labels {
		labels[i] = t.From.Add(span / (ticks - 1) * time.Duration(i)).Format(layout)
	}
	return labels
}

// timeline has a lane for each of roles, and then for those no longer in the conf.
func (h *history) timeline(roles []string, since, end time.Time) Timeline {
	from, to := end.UnixMilli(), end.UnixMilli()
	for _, name := range slices.Sorted(maps.Keys(h.Roles)) {
		c := h.Roles[name]
		from = min(from, c.Times[0])
		if !slices.Contains(roles, name) && slices.Contains(c.Activities, indexOf(status.Working)) {
			roles = append(roles, name)
		}
	}
	if !since.IsZero() {
		from = max(from, since.UnixMilli())
	}
	if from >= to {
		return Timeline{}
	}
	t := Timeline{From: time.UnixMilli(from), To: time.UnixMilli(to)}
	for _, name := range roles {
		t.Lanes = append(t.Lanes, Lane{name, cmp.Or(h.Roles[name], &course{}).bands(from, to)})
	}
	return t
}

func (c *course) bands(from, to int64) []Band {
	// Time is multiplied by the number of columns, so that each is span wide.
	span := to - from
	var spent [columns][len(status.Activities)]int64
	var totals [len(status.Activities)]int64
	for i, kind := range c.Activities {
		start, end := max(c.Times[i], from), to
		if i+1 < len(c.Times) {
			end = min(c.Times[i+1], to)
		}
		totals[kind] += max(end-start, 0)
		for at, stop := (start-from)*columns, (end-from)*columns; at < stop; {
			next := min((at/span+1)*span, stop)
			spent[at/span][kind] += next - at
			at = next
		}
	}
	leader := func(column int) int {
		if column == columns || slices.Max(spent[column][:]) == 0 {
			return -1
		}
		return slices.Index(spent[column][:], slices.Max(spent[column][:]))
	}
	var paths [len(status.Activities)]strings.Builder
	for start, column := 0, 1; column <= columns; column++ {
		if kind := leader(start); kind != leader(column) {
			if kind >= 0 {
				fmt.Fprintf(&paths[kind], "M%d 0H%d", start, column)
			}
			start = column
		}
	}
	var all []Band
	for kind, a := range status.Activities {
		if a != status.Stopped {
			all = append(all, Band{a, time.Duration(totals[kind]) * time.Millisecond, paths[kind].String()})
		}
	}
	return all
}
