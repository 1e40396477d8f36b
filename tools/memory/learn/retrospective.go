package learn

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"swarmforge/internal/text"
)

// A Stretch is a phase of a plan or, with Phase 0, all of it.
type Stretch struct {
	Plan  string
	Phase int
	Tasks []string
	Since time.Time // when the plan started, since its name may have been used before
}

// Of returns those of the outcomes that belong to the stretch.
func (s Stretch) Of(outcomes []Outcome) []Outcome {
	tasks := slices.Sorted(slices.Values(s.Tasks))
	return slices.DeleteFunc(slices.Clone(outcomes), func(o Outcome) bool {
		_, own := slices.BinarySearch(tasks, o.Task)
		return !own || o.Finished.Before(s.Since)
	})
}

// A retrospective's text is carried into the next phase, so its lists are short.
const (
	shownItems = 5
	itemWidth  = 160
)

// Retrospective looks back on a phase or a plan.
type Retrospective struct {
	Plan  string `json:"plan"`
	Phase int    `json:"phase"`
	Figures
	Failed       []string       `json:"failed,omitempty"`
	Retried      []string       `json:"retried,omitempty"` // failed, and then succeeded
	GateFailures map[string]int `json:"gate_failures,omitempty"`
	SentBack     []Rework       `json:"sent_back,omitempty"`
	Lessons      []string       `json:"lessons,omitempty"`
}

// Rework is one time that a task was sent back.
type Rework struct {
	Task   string `json:"task"`
	Reason string `json:"reason"`
}

// Review sums up the outcomes of a stretch. Each attempt at a task counts as one.
func Review(s Stretch, outcomes []Outcome, lessons []string) Retrospective {
	var all tally
	r := Retrospective{Plan: s.Plan, Phase: s.Phase, GateFailures: map[string]int{}, Lessons: lessons}
	for _, t := range Tasks(s.Of(outcomes)) {
		all.add(&t)
		switch i := slices.Index(r.Failed, t.Task); {
		case !t.Success && i < 0:
			r.Failed = append(r.Failed, t.Task)
		case t.Success && i >= 0:
			r.Failed, r.Retried = slices.Delete(r.Failed, i, i+1), append(r.Retried, t.Task)
		}
		for gate, n := range t.GateFailures {
			r.GateFailures[gate] += n
		}
		for _, reason := range t.Reworks {
			r.SentBack = append(r.SentBack, Rework{t.Task, reason})
		}
	}
	r.Figures = all.close()
	return r
}

// Teaches reports whether there is more to it than figures.
func (r Retrospective) Teaches() bool {
	return len(r.Failed)+len(r.GateFailures)+len(r.SentBack)+len(r.Lessons) > 0
}

func (r Retrospective) String() string {
	var b strings.Builder
	b.WriteString("RETROSPECTIVE of " + text.Line(r.Plan))
	if r.Phase != 0 {
		fmt.Fprintf(&b, ", phase %d", r.Phase)
	}
	fmt.Fprintf(&b, ": %d of %d tasks succeeded, %d at first pass; median %s", r.Succeeded, r.Tasks, r.FirstPass, r.median())
	if r.TokenSamples > 0 {
		fmt.Fprintf(&b, "; %d tokens a task", r.MeanTokens)
	}
	if r.CostSamples > 0 {
		fmt.Fprintf(&b, "; $%.2f a task", r.MeanCost)
	}
	b.WriteString("\n")
	var gates, sentBack []string
	for _, gate := range mostFirst(r.GateFailures) {
		gates = append(gates, fmt.Sprintf("%s ×%d", gate, r.GateFailures[gate]))
	}
	for _, rework := range r.SentBack {
		sentBack = append(sentBack, rework.Task+": "+rework.Reason)
	}
	inline(&b, "Failed", r.Failed)
	inline(&b, "Done on a retry", r.Retried)
	inline(&b, "Refused by", gates)
	bullets(&b, "Sent back", sentBack)
	bullets(&b, "Lessons", r.Lessons)
	return b.String()
}

func inline(b *strings.Builder, label string, items []string) {
	if len(items) > 0 {
		fmt.Fprintf(b, "%s: %s\n", label, text.Line(text.List(items, shownItems)))
	}
}

func bullets(b *strings.Builder, label string, items []string) {
	if len(items) > 0 {
		fmt.Fprintf(b, "%s:\n", label)
	}
	for i, item := range items {
		if i == shownItems {
			fmt.Fprintf(b, "- and %d more\n", len(items)-i)
			break
		}
		fmt.Fprintf(b, "- %s\n", text.Cut(text.Line(item), itemWidth))
	}
}
