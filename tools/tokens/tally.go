package tokens

import (
	"slices"
	"time"

	"swarmforge/constitution"
)

// tally is the sum of a ledger's first entries under one query. While the
// query stays the same, only later entries need adding.
type tally struct {
	opts  Options
	epoch int
	since time.Time
	spans []Span
	bills []bill

	done      int64
	cells     map[Key]*Totals
	timelines map[string]timeline
	prices    map[uint32]*constitution.Price // by model; nil if unknown

	// Neighbouring entries mostly fall on one day and in one cell.
	day              string
	dayStart, dayEnd int64
	lastKey          Key
	last             *Totals
}

func newTally(l *ledger, q Query, opts Options) *tally {
	return &tally{
		opts: opts, epoch: l.epoch, since: q.Since, spans: slices.Clone(q.Spans),
		cells: map[Key]*Totals{}, timelines: timelines(q.Spans), prices: map[uint32]*constitution.Price{},
	}
}

// continues reports whether the sums so far still hold. t may be nil.
func (t *tally) continues(l *ledger, q Query, bills []bill) bool {
	return t != nil && t.epoch == l.epoch && t.since.Equal(q.Since) && slices.Equal(t.spans, q.Spans) &&
		slices.Equal(t.bills, bills[:len(t.bills)])
}

func (t *tally) catchUp(l *ledger, bills []bill) error {
	since := t.since.UnixMilli()
	err := l.each(t.done, func(s *stored) {
		e := s.entry()
		if !l.live(&e) {
			return
		}
		if b := bills[e.conversation]; b.role != "" && e.time >= max(since, b.from) {
			t.add(&e, b.role, l.Models[e.model])
		}
	})
	t.done, t.bills = l.size(), bills
	return err
}

func (t *tally) add(e *entry, role, model string) {
	used := Totals{Input: e.Input, Output: e.Output, CacheRead: e.CacheRead, CacheWrite: e.CacheWrite, Cost: e.cost}
	priced := e.cost > 0 // CLIs log 0 for a model that they have no price for
	if !priced {
		if price := t.price(e.model, model); price != nil {
			used.Cost, priced = costOf(e.Tokens, *price), true
		}
	}
	tasks := t.timelines[role].at(e.time)
	if len(tasks) == 0 {
		tasks = []string{""}
	}
	for i, task := range tasks {
		part := used.share(i, len(tasks))
		if !priced {
			part.Unpriced = part.Total()
		}
		sign := int64(1)
		if e.reversal {
			sign = -1
		}
		t.cell(Key{Role: role, Task: task, Model: model, Day: t.dayOf(e.time)}).add(part, sign)
	}
}

func (t *tally) price(n uint32, model string) *constitution.Price {
	price, asked := t.prices[n]
	if !asked {
		if found, ok := t.opts.Prices.Of(model); ok {
			price = &found
		}
		t.prices[n] = price
	}
	return price
}

func (t *tally) dayOf(moment int64) string {
	if moment < t.dayStart || moment >= t.dayEnd {
		at := time.UnixMilli(moment).In(t.opts.Zone)
		y, m, d := at.Date()
		t.day = at.Format(time.DateOnly)
		t.dayStart = time.Date(y, m, d, 0, 0, 0, 0, t.opts.Zone).UnixMilli()
		t.dayEnd = time.Date(y, m, d+1, 0, 0, 0, 0, t.opts.Zone).UnixMilli()
	}
	return t.day
}

func (t *tally) cell(key Key) *Totals {
	if t.last == nil || key != t.lastKey {
		if t.cells[key] == nil {
			t.cells[key] = &Totals{}
		}
		t.lastKey, t.last = key, t.cells[key]
	}
	return t.last
}

// rows returns the cells that are not empty, in no order.
func (t *tally) rows() []Row {
	rows := make([]Row, 0, len(t.cells))
	for key, totals := range t.cells {
		if *totals != (Totals{}) {
			rows = append(rows, Row{key, *totals})
		}
	}
	return rows
}
