package learn

import (
	"math"
	"slices"
	"time"
)

// HalfLife is the time in which an outcome loses half its weight.
const HalfLife = 90 * 24 * time.Hour

// Weight returns what an outcome still counts for. Age is in whole days, so
// that today's outcomes count in full.
func (o Outcome) Weight(now time.Time) float64 {
	age := max(now.Sub(o.Finished), 0).Truncate(24 * time.Hour)
	return math.Exp2(-float64(age) / float64(HalfLife))
}

// Record is the summed weight of the outcomes of a lesson or a strategy.
type Record struct {
	Helpful float64 `json:"helpful"`
	Neutral float64 `json:"neutral"`
	Harmful float64 `json:"harmful"`
}

func (r Record) with(o Outcome, now time.Time) Record {
	switch w := o.Weight(now); o.Verdict() {
	case Helpful:
		r.Helpful += w
	case Neutral:
		r.Neutral += w
	case Harmful:
		r.Harmful += w
	}
	return r
}

// Observations is the total weight to the nearest whole, so that three
// outcomes are still three a week later.
func (r Record) Observations() int { return int(math.Round(r.total())) }

func (r Record) total() float64 { return r.Helpful + r.Neutral + r.Harmful }

// percentHarmful is rounded just enough that 3 in 10 is 30 at any age.
func (r Record) percentHarmful() float64 { return math.Round(r.Harmful/r.total()*1e9) / 1e7 }

// Maturity is how far a lesson or strategy has earned trust.
type Maturity string

// The degrees of maturity.
const (
	Candidate   Maturity = "candidate"
	Established Maturity = "established"
	Proven      Maturity = "proven"
	Deprecated  Maturity = "deprecated"
)

const minObservations = 3

// Maturity judges the record.
func (r Record) Maturity() Maturity {
	switch {
	case r.Observations() < minObservations:
		return Candidate
	case r.percentHarmful() > 30:
		return Deprecated
	case math.Round(r.Helpful) >= 5 && r.percentHarmful() < 15:
		return Proven
	}
	return Established
}

// Avoid reports whether at least 60% of at least three tries failed.
func (r Record) Avoid() bool { return r.Observations() >= minObservations && r.percentHarmful() >= 60 }

// Multiplier returns the factor for a rank.
func (m Maturity) Multiplier() float64 {
	switch m {
	case Candidate:
		return 0.5
	case Proven:
		return 1.5
	case Deprecated:
		return 0
	}
	return 1
}

// Lessons returns the record of each entry that was shown, by id. A task counts
// once, however many of its roles saw the entry.
func Lessons(outcomes []Outcome, now time.Time) map[string]Record {
	saw := map[string][]Outcome{}
	for _, o := range outcomes {
		for _, id := range slices.Compact(slices.Sorted(slices.Values(o.Shown))) {
			saw[id] = append(saw[id], o)
		}
	}
	records := make(map[string]Record, len(saw))
	for id, outcomes := range saw {
		for _, task := range Tasks(outcomes) {
			records[id] = records[id].with(task, now)
		}
	}
	return records
}
