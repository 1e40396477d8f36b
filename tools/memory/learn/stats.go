package learn

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"swarmforge/internal/text"
)

// Figures sums up some outcomes. Means of tokens and cost are over the tasks
// for which they are known.
type Figures struct {
	Tasks         int     `json:"tasks"`
	Succeeded     int     `json:"succeeded"`
	FirstPass     int     `json:"first_pass"`
	MedianSeconds float64 `json:"median_seconds"`
	MeanTokens    int64   `json:"mean_tokens"`
	TokenSamples  int     `json:"token_samples"`
	MeanCost      float64 `json:"mean_cost"`
	CostSamples   int     `json:"cost_samples"`
}

// A tally gathers Figures. Its means are sums until it is closed.
type tally struct {
	Figures
	seconds []float64
}

func (t *tally) add(o *Outcome) {
	t.Tasks++
	t.Succeeded += count(o.Success)
	t.FirstPass += count(o.FirstPass())
	t.TokenSamples += count(o.Tokens > 0)
	t.CostSamples += count(o.Cost > 0)
	t.MeanTokens += o.Tokens
	t.MeanCost += o.Cost
	if o.Duration > 0 {
		t.seconds = append(t.seconds, o.Duration.Seconds())
	}
}

func (t *tally) close() Figures {
	f := t.Figures
	f.MeanTokens /= int64(max(f.TokenSamples, 1))
	f.MeanCost /= float64(max(f.CostSamples, 1))
	if n := len(t.seconds); n > 0 {
		slices.Sort(t.seconds)
		f.MedianSeconds = (t.seconds[(n-1)/2] + t.seconds[n/2]) / 2
	}
	return f
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

func (f Figures) median() time.Duration {
	return time.Duration(f.MedianSeconds * float64(time.Second)).Round(time.Second)
}

// sampled shows a mean, with its sample size if that is not every task.
func (f Figures) sampled(mean string, samples int) string {
	switch samples {
	case 0:
		return "-"
	case f.Tasks:
		return mean
	}
	return fmt.Sprintf("%s (n=%d)", mean, samples)
}

// Row is the figures of one role on one CLI and model.
type Row struct {
	Role  string `json:"role"`
	Agent string `json:"agent"`
	Model string `json:"model"`
	Figures
}

// Table is what `swarm stats` shows.
type Table []Row

// Stats returns a row for each role, CLI and model that have worked together.
func Stats(outcomes []Outcome) Table {
	tallies := map[[3]string]*tally{}
	for i, o := range outcomes {
		key := [3]string{o.Role, o.Agent, o.Model}
		if tallies[key] == nil {
			tallies[key] = &tally{}
		}
		tallies[key].add(&outcomes[i])
	}
	table := Table{}
	for key, t := range tallies {
		table = append(table, Row{key[0], key[1], key[2], t.close()})
	}
	slices.SortFunc(table, func(a, b Row) int {
		return cmp.Or(strings.Compare(a.Role, b.Role), strings.Compare(a.Agent, b.Agent), strings.Compare(a.Model, b.Model))
	})
	return table
}

// Print writes the table for a person.
func (t Table) Print(w io.Writer) error {
	_, err := io.WriteString(w, t.String())
	return err
}

func (t Table) String() string {
	if len(t) == 0 {
		return "No task has finished yet.\n"
	}
	table := text.Table{{"ROLE", "CLI", "MODEL", "TASKS", "FIRST PASS", "MEDIAN TIME", "TOKENS/TASK", "COST/TASK"}}
	for _, r := range t {
		table.Add(r.Role, r.Agent, cmp.Or(r.Model, "-"), r.Tasks, fmt.Sprintf("%.0f%%", 100*float64(r.FirstPass)/float64(r.Tasks)), r.median(),
			r.sampled(fmt.Sprint(r.MeanTokens), r.TokenSamples), r.sampled(fmt.Sprintf("$%.2f", r.MeanCost), r.CostSamples))
	}
	return table.String()
}
