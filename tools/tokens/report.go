package tokens

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"swarmforge/internal/text"
)

// Totals is an amount of use.
type Totals struct {
	Input      int64 // cache excluded
	Output     int64 // reasoning included
	CacheRead  int64
	CacheWrite int64
	// Cost leaves out the Unpriced tokens, whose model has no known price.
	Cost     Money
	Unpriced int64
}

// Cache counts the tokens read from the cache or written to it.
func (t Totals) Cache() int64 { return t.CacheRead + t.CacheWrite }

// Total counts every token once.
func (t Totals) Total() int64 { return t.Input + t.Output + t.Cache() }

// CostText is the cost for people: "$1.25", "unknown" or "$1.25+unknown".
func (t Totals) CostText() string {
	switch {
	case t.Unpriced == 0:
		return t.Cost.String()
	case t.Cost == 0:
		return "unknown"
	}
	return t.Cost.String() + "+unknown"
}

// Less returns t without a part of it.
func (t Totals) Less(part Totals) Totals {
	t.add(part, -1)
	return t
}

func (t *Totals) add(u Totals, sign int64) {
	t.Input += sign * u.Input
	t.Output += sign * u.Output
	t.CacheRead += sign * u.CacheRead
	t.CacheWrite += sign * u.CacheWrite
	t.Cost += Money(sign) * u.Cost
	t.Unpriced += sign * u.Unpriced
}

// share returns part i of n, such that the parts add up exactly.
func (t Totals) share(i, n int) Totals {
	part := func(whole int64) int64 { return (whole + int64(n-1-i)) / int64(n) }
	return Totals{part(t.Input), part(t.Output), part(t.CacheRead), part(t.CacheWrite), Money(part(int64(t.Cost))), part(t.Unpriced)}
}

// Key says whose use a Row holds. Task is empty for use outside any task, and
// Role joins names with + for use that could not be told apart.
type Key struct{ Role, Task, Model, Day string }

// Row is the use that shares a Key.
type Row struct {
	Key
	Totals
}

// Dimension is a field of Key, as users name it.
type Dimension string

// The dimensions that a Report can be grouped by.
const (
	ByRole  Dimension = "role"
	ByTask  Dimension = "task"
	ByModel Dimension = "model"
	ByDay   Dimension = "day"
)

// ParseDimension reads a user's word for a Dimension.
func ParseDimension(word string) (Dimension, error) {
	d := Dimension(strings.ToLower(strings.TrimSpace(word)))
	if d.field(&Key{}) == nil {
		return "", fmt.Errorf("cannot count by %q%s", word, text.Suggest(word, []string{"role", "task", "model", "day"}))
	}
	return d, nil
}

func (d Dimension) field(k *Key) *string {
	switch d {
	case ByRole:
		return &k.Role
	case ByTask:
		return &k.Task
	case ByModel:
		return &k.Model
	case ByDay:
		return &k.Day
	}
	return nil
}

// NotCounted begins each notice of use that a Report lacks.
const NotCounted = "not counted: "

// Report is the answer to a Query.
type Report struct {
	Total Totals
	// Unpriced names the models that have no known price.
	Unpriced []string
	// Notices say what could not be counted or priced, and what to do about it.
	// They are safe to print.
	Notices []string

	roles []string
	cells []Row
}

func newReport(roles []Role, cells []Row, notices []string) Report {
	r := Report{cells: cells}
	for _, role := range roles {
		r.roles = append(r.roles, role.Name)
	}
	unpriced := map[string]bool{}
	for _, c := range cells {
		r.Total.add(c.Totals, 1)
		if c.Unpriced > 0 {
			unpriced[cmp.Or(c.Model, none)] = true
		}
	}
	if r.Unpriced = slices.Sorted(maps.Keys(unpriced)); len(unpriced) > 0 {
		notices = append(notices, "no price for "+text.List(r.Unpriced, 5)+"; add one under [prices] in swarmforge.toml")
	}
	for _, notice := range notices {
		r.Notices = append(r.Notices, text.Line(notice))
	}
	return r
}

// By adds up the use by the given dimensions, and leaves the other fields of
// each Key empty. Roles come in the query's order, and all else by name. By
// role alone, a role that used nothing has a row too.
func (r Report) By(dimensions ...Dimension) []Row {
	sums := map[Key]Totals{}
	rank := map[string]int{}
	for i, role := range r.roles {
		rank[role] = i - len(r.roles) // before any that the query does not name
		if slices.Equal(dimensions, []Dimension{ByRole}) {
			sums[Key{Role: role}] = Totals{}
		}
	}
	for _, c := range r.cells {
		var key Key
		for _, d := range dimensions {
			*d.field(&key) = *d.field(&c.Key)
		}
		sum := sums[key]
		sum.add(c.Totals, 1)
		sums[key] = sum
	}
	rows := make([]Row, 0, len(sums))
	for key, sum := range sums {
		rows = append(rows, Row{key, sum})
	}
	slices.SortFunc(rows, func(a, b Row) int {
		for _, d := range dimensions {
			order := cmp.Compare(*d.field(&a.Key), *d.field(&b.Key))
			if d == ByRole {
				order = cmp.Or(cmp.Compare(rank[a.Role], rank[b.Role]), order)
			}
			if order != 0 {
				return order
			}
		}
		return 0
	})
	return rows
}
