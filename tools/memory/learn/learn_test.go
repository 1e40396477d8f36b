package learn

import (
	"fmt"
	"testing"
	"time"
)

var now = time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)

func TestScore(t *testing.T) {
	for _, c := range []struct {
		success                  bool
		minutes, errors, reworks int
		score                    float64
		verdict                  Verdict
	}{
		{true, 4, 0, 0, 1, Helpful},
		{true, 5, 2, 1, 0.78, Helpful},
		{true, 30, 1, 2, 0.7, Helpful},
		{true, 31, 3, 0, 0.68, Neutral},
		{true, 31, 3, 2, 0.54, Neutral},
		{false, 1, 0, 0, 0.6, Harmful},
	} {
		o := Outcome{
			Success: c.success, Duration: time.Duration(c.minutes) * time.Minute,
			GateFailures: map[string]int{"test": c.errors}, Reworks: make([]string, c.reworks),
		}
		if o.Score() != c.score || o.Verdict() != c.verdict {
			t.Errorf("%+v: got %v, %s", c, o.Score(), o.Verdict())
		}
	}
}

// history has a task for each letter: s succeeded, f failed the lint gate.
func history(results string, days int) []Outcome {
	var outcomes []Outcome
	for i, r := range results {
		o := Outcome{
			Task: fmt.Sprint(i), Role: "coder", Strategy: "layers", Shown: []string{"x", "x"},
			Success: r == 's', Finished: now.AddDate(0, 0, -days),
		}
		if r == 'f' {
			o.GateFailures = map[string]int{"lint": 2}
		}
		outcomes = append(outcomes, o, Outcome{Task: o.Task, Role: "reviewer", Success: true, Shown: o.Shown})
	}
	return outcomes
}

func TestLearning(t *testing.T) {
	for _, c := range []struct {
		results         string
		days            int
		multiplier      float64
		avoid, reminded bool
	}{
		{"ff", 0, 0.5, false, false},
		{"sss", 7, 1, false, false},
		{"sssss", 0, 1.5, false, false},
		{"sssssf", 0, 1, false, false},
		{"ssssssf", 0, 1.5, false, false},
		{"fffsssssss", 11, 1, false, false},
		{"ssf", 0, 0, false, false},
		{"ssfff", 11, 0, true, true},
		{"fffsss", 0, 0, false, false},
		{"ffff", 90, 0.5, false, true},
		{"ffffff", 91, 0, true, false},
	} {
		outcomes := history(c.results, c.days)
		multiplier, avoid := Lessons(outcomes, now)["x"].Maturity().Multiplier(), Strategies(outcomes, now)[0].Avoid()
		if reminders := Reminders(outcomes, now); multiplier != c.multiplier || avoid != c.avoid || (len(reminders) == 1) != c.reminded {
			t.Errorf("%+v: got %v, %v, %v", c, multiplier, avoid, reminders)
		}
	}
	if w := history("s", 180)[0].Weight(now); w != 0.25 {
		t.Errorf("weight after two half-lives = %v", w)
	}
}

func TestTexts(t *testing.T) {
	outcomes := []Outcome{
		{Task: "a", Role: "coder", Agent: "pi", Success: true, Duration: time.Minute, Tokens: 10, Cost: 0.5},
		{
			Task: "b", Role: "coder", Agent: "pi", Duration: 3 * time.Minute, Tokens: 30,
			Reworks: []string{"no\ntests"}, GateFailures: map[string]int{"lint": 2},
		},
		{Task: "c", Role: "qa", Agent: "pi", Model: "m", Success: true},
	}
	for want, got := range map[string]fmt.Stringer{
		"avoid: layers (2 of 3 recent tasks failed)": Strategies(history("sff", 0), now)[0],
		`ROLE   CLI  MODEL  TASKS  FIRST PASS  MEDIAN TIME  TOKENS/TASK  COST/TASK
coder  pi   -      2      50%         2m0s         20           $0.50 (n=1)
qa     pi   m      1      100%        0s           -            -
`: Stats(outcomes),
		`RETROSPECTIVE of p, phase 1: 1 of 2 tasks succeeded, 1 at first pass; median 2m0s; 20 tokens a task; $0.50 a task
Failed: b
Refused by: lint ×2
Sent back:
- b: no tests
Lessons:
- from a
- from b
`: Review(Stretch{Plan: "p", Phase: 1, Tasks: []string{"a", "b"}}, outcomes, []string{"from a", "from b"}),
		`RETROSPECTIVE of p: 1 of 2 tasks succeeded, 1 at first pass; median 0s
Done on a retry: a
`: Review(Stretch{Plan: "p", Tasks: []string{"a"}}, []Outcome{{Task: "a"}, {Task: "a", Finished: now, Success: true}}, nil),
	} {
		if got.String() != want {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	}
}
