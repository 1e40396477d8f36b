package tokens

import (
	"slices"
	"time"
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
	timelines map[string]timeline // by role, once it has use
	tariffs   map[string]*tariff  // by model
}

func newTally(l *ledger, q Query, opts Options) *tally {
	return &tally{
		opts: opts, epoch: l.epoch, since: q.Since, spans: slices.Clone(q.Spans),
		cells: map[Key]*Totals{}, timelines: map[string]timeline{}, tariffs: map[string]*tariff{},
	}
}

// continues reports whether the sums so far still hold. t may be nil.
func (t *tally) continues(l *ledger, q Query, bills []bill) bool {
	return t != nil && t.epoch == l.epoch && t.since.Equal(q.Since) && slices.Equal(t.spans, q.Spans) &&
		slices.Equal(t.bills, bills[:len(t.bills)])
}

func (t *tally) catchUp(l *ledger, bills []bill) error {
	since := t.since.UnixMilli()
	var current streak
	err := l.each(t.done, func(s *stored) {
		e := s.entry()
		if !l.live(&e) {
			return
		}
		if b := &bills[e.conversation]; b.role != "" && e.time >= max(since, b.from) {
			if !current.holds(&e) {
				current = t.streakOf(&e, b.role, l.Models[e.model])
			}
			current.add(&e)
		}
	})
	t.done, t.bills = l.size(), bills
	return err
}

// streak is where the entries of one conversation and model go for a time, during
// which neither the day nor the tasks change. Neighbours mostly share one.
type streak struct {
	conversation, model uint32
	from, to            int64
	tariff              *tariff   // nil if unknown
	cells               []*Totals // one for each task
}

func (t *tally) streakOf(e *entry, role, model string) streak {
	if _, asked := t.tariffs[model]; !asked {
		t.tariffs[model] = nil
		if price, ok := t.opts.Prices.Of(model); ok {
			t.tariffs[model] = newTariff(price)
		}
	}
	at := time.UnixMilli(e.time).In(t.opts.Zone)
	y, m, d := at.Date()
	if t.timelines[role] == nil {
		t.timelines[role] = timelineOf(role, t.spans)
	}
	tasks, until := t.timelines[role].at(e.time)
	s := streak{
		conversation: e.conversation, model: e.model, tariff: t.tariffs[model],
		from: e.time, to: min(until, time.Date(y, m, d+1, 0, 0, 0, 0, t.opts.Zone).UnixMilli()),
	}
	if len(tasks) == 0 {
		tasks = []string{""}
	}
	for _, task := range tasks {
		key := Key{Role: role, Task: task, Model: model, Day: at.Format(time.DateOnly)}
		if t.cells[key] == nil {
			t.cells[key] = &Totals{}
		}
		s.cells = append(s.cells, t.cells[key])
	}
	return s
}

func (s *streak) holds(e *entry) bool {
	return e.conversation == s.conversation && e.model == s.model && s.from <= e.time && e.time < s.to
}

func (s *streak) add(e *entry) {
	used := Totals{Input: e.Input, Output: e.Output, CacheRead: e.CacheRead, CacheWrite: e.CacheWrite, Cost: e.cost}
	// CLIs log 0 for a model that they have no price for.
	if e.cost == 0 && s.tariff != nil {
		used.Cost = s.tariff.cost(&e.Tokens)
	}
	sign := int64(1)
	if e.reversal {
		sign = -1
	}
	for i, cell := range s.cells {
		part := used
		if len(s.cells) > 1 {
			part = used.share(i, len(s.cells))
		}
		if e.cost == 0 && s.tariff == nil {
			part.Unpriced = part.Total()
		}
		cell.add(part, sign)
	}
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
