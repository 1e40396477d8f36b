// Package learn turns what happened to tasks into scores, advice and figures.
// It is arithmetic only: the caller reads the outcomes from the journal.
package learn

import (
	"maps"
	"slices"
	"time"
)

// Outcome is one role's work on one task, with any rework of it.
type Outcome struct {
	Task     string `json:"task"`
	Role     string `json:"role"`
	Agent    string `json:"agent,omitempty"`
	Model    string `json:"model,omitempty"`
	Strategy string `json:"strategy,omitempty"` // of the plan, if any
	// Began is when the role was first seen at it. It is zero if that is not known.
	Began time.Time `json:"began,omitzero"`
	// Finished is when the task ended, which tells it from others of its name.
	Finished     time.Time      `json:"finished"`
	Duration     time.Duration  `json:"duration"`                // 0 if not known
	GateFailures map[string]int `json:"gate_failures,omitempty"` // refusals, by gate
	Reworks      []string       `json:"reworks,omitempty"`       // the reason for each time it was sent back
	Tokens       int64          `json:"tokens,omitempty"`
	Cost         float64        `json:"cost,omitempty"` // in dollars; 0 if not known
	Success      bool           `json:"success"`
	Shown        []string       `json:"shown,omitempty"` // ids of the entries that came with the task
}

// Verdict is what an outcome says of the strategy and lessons behind it.
type Verdict string

// The verdicts.
const (
	Helpful Verdict = "helpful"
	Neutral Verdict = "neutral"
	Harmful Verdict = "harmful"
)

// Errors returns the number of refusals by all gates.
func (o Outcome) Errors() int {
	n := 0
	for _, count := range o.GateFailures {
		n += count
	}
	return n
}

// FirstPass reports whether the work succeeded with no refusal and no rework.
func (o Outcome) FirstPass() bool { return o.Success && o.Errors() == 0 && len(o.Reworks) == 0 }

// Score is 0.4 for success and up to 0.2 each for duration, errors and retries.
func (o Outcome) Score() float64 {
	// In whole tenths, so that a score on a boundary is exactly on it.
	grade := func(best, worst bool, middling, bad int) int {
		switch {
		case best:
			return 10
		case worst:
			return bad
		}
		return middling
	}
	tenths := grade(o.Duration < 5*time.Minute, o.Duration > 30*time.Minute, 6, 2) +
		grade(o.Errors() == 0, o.Errors() > 2, 6, 2) +
		grade(len(o.Reworks) == 0, len(o.Reworks) > 1, 7, 3)
	if o.Success {
		tenths += 2 * 10
	}
	return float64(tenths) / 50
}

// Verdict is harmful for a failure or a score up to 0.4, and helpful from 0.7.
func (o Outcome) Verdict() Verdict {
	switch score := o.Score(); {
	case !o.Success || score <= 0.4:
		return Harmful
	case score >= 0.7:
		return Helpful
	}
	return Neutral
}

// Tasks joins the outcomes of each task's roles into one, in order of first
// appearance. A task has succeeded if every role's work on it has.
func Tasks(outcomes []Outcome) []Outcome {
	var tasks []Outcome
	type identity struct {
		task  string
		ended int64
	}
	index := map[identity]int{}
	for _, o := range outcomes {
		key := identity{o.Task, o.Finished.UnixNano()}
		if _, ok := index[key]; !ok {
			index[key] = len(tasks)
			tasks = append(tasks, Outcome{
				Task: o.Task, Strategy: o.Strategy, Finished: o.Finished,
				GateFailures: map[string]int{}, Success: true,
			})
		}
		t := &tasks[index[key]]
		for gate, n := range o.GateFailures {
			t.GateFailures[gate] += n
		}
		t.Duration += o.Duration
		t.Tokens += o.Tokens
		t.Cost += o.Cost
		t.Reworks = append(t.Reworks, o.Reworks...)
		t.Shown = append(t.Shown, o.Shown...)
		t.Success = t.Success && o.Success
	}
	return tasks
}

// mostFirst returns the keys by falling count, and by name among equals.
func mostFirst(counts map[string]int) []string {
	keys := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(keys, func(a, b string) int { return counts[b] - counts[a] })
	return keys
}
