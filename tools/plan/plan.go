// Package plan defines a plan, a goal split into briefs, and what is known of
// one that runs. It checks plans and decides which tasks may start. Package
// conduct runs them in the daemon, draft proposes one, and finish hands the
// result to the person.
package plan

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Limits on a plan.
const (
	MaxSize  = 8 << 20  // bytes of its file
	MaxTasks = 5000     // tasks
	MaxBrief = 32 << 10 // bytes of one task's text
	MaxRules = 200      // entries of one task's files
	MaxRule  = 500      // bytes of one of those
	MaxName  = 32       // characters of its name
	MaxID    = 47       // characters of a task's id
)

// Plan is a goal and the tasks that reach it.
type Plan struct {
	Name     string `json:"name" toml:"name"`
	Goal     string `json:"goal" toml:"goal"`
	Strategy string `json:"strategy,omitempty" toml:"strategy"`
	// PauseAfter lists the phases after which the person looks before it goes on.
	PauseAfter []int  `json:"pause_after,omitempty" toml:"pause_after"`
	Tasks      []Task `json:"tasks" toml:"task"`
}

// Task is one brief: all that its worker is told.
type Task struct {
	ID         string   `json:"id" toml:"id"`
	Change     string   `json:"change" toml:"change"`
	Files      []string `json:"files" toml:"files"`
	DoneWhen   string   `json:"done_when" toml:"done_when"`
	After      []string `json:"after,omitempty" toml:"after"`
	Phase      int      `json:"phase" toml:"phase"`
	To         string   `json:"to" toml:"to"`
	OutOfScope string   `json:"out_of_scope,omitempty" toml:"out_of_scope"`
	Context    string   `json:"context,omitempty" toml:"context"`
	Budget     Budget   `json:"budget,omitzero" toml:"budget"`

	// AddedBy is who added the task to the running plan, if it is in no file.
	AddedBy string `json:"added_by,omitempty" toml:"-"`
}

// Budget sets a task's guardrails. Zero leaves the role's own in force.
type Budget struct {
	Minutes   int     `json:"minutes,omitempty" toml:"minutes"`
	ToolCalls int     `json:"tool_calls,omitempty" toml:"tool_calls"`
	Tokens    int     `json:"tokens,omitempty" toml:"tokens"`
	Cost      float64 `json:"cost,omitempty" toml:"cost"`
}

// String spells the budget as its header does.
func (b Budget) String() string {
	all := strings.Fields(fmt.Sprintf("minutes=%d tool_calls=%d tokens=%d cost=%v", b.Minutes, b.ToolCalls, b.Tokens, b.Cost))
	return strings.Join(slices.DeleteFunc(all, func(s string) bool { return strings.HasSuffix(s, "=0") }), " ")
}

// TaskName returns the name under which a task travels through the swarm.
func (p *Plan) TaskName(id string) string { return p.Name + "/" + id }

// SplitName returns the plan and the id in the name of a plan's task.
func SplitName(task string) (plan, id string) {
	plan, id, _ = strings.Cut(task, "/")
	return plan, id
}

// Task returns the task with that id, or nil.
func (p *Plan) Task(id string) *Task {
	if i := slices.IndexFunc(p.Tasks, func(t Task) bool { return t.ID == id }); i >= 0 {
		return &p.Tasks[i]
	}
	return nil
}

// places returns where each id is in Tasks.
func (p *Plan) places() map[string]int {
	places := make(map[string]int, len(p.Tasks))
	for i, t := range p.Tasks {
		places[t.ID] = i
	}
	return places
}

// Rules returns the file rules of all its tasks.
func (p *Plan) Rules() (rules []string) {
	for _, t := range p.Tasks {
		rules = append(rules, t.Files...)
	}
	return rules
}

// Phases returns the numbers of the plan's phases, in order.
func (p *Plan) Phases() []int {
	var phases []int
	for i, t := range p.Tasks {
		if i == 0 || t.Phase != p.Tasks[i-1].Phase {
			phases = append(phases, t.Phase)
		}
	}
	slices.Sort(phases)
	return slices.Compact(phases)
}

// Digest identifies the plan's whole text, so that an approval is of just that.
func (p *Plan) Digest() string {
	data, _ := json.Marshal(p) // a checked plan holds nothing that JSON cannot
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

// Brief returns the task as the roles that work on it read it.
func (t Task) Brief() string {
	var b strings.Builder
	for _, line := range [][2]string{
		{"CHANGE", t.Change}, {"FILES", strings.Join(t.Files, ", ")}, {"DONE_WHEN", t.DoneWhen},
		{"OUT_OF_SCOPE", t.OutOfScope}, {"CONTEXT", t.Context},
	} {
		if line[1] != "" {
			fmt.Fprintf(&b, "%s: %s\n", line[0], strings.ReplaceAll(line[1], "\n", "\n  "))
		}
	}
	return strings.TrimSuffix(b.String(), "\n")
}

// tidy gives one spelling to what may be written in several.
func (t *Task) tidy() {
	for _, s := range []*string{&t.Change, &t.DoneWhen, &t.To, &t.OutOfScope, &t.Context} {
		*s = strings.TrimSpace(*s)
	}
	t.ID, t.Phase = fold(t.ID), cmp.Or(t.Phase, 1)
	for i := range t.After {
		t.After[i] = fold(t.After[i])
	}
	for i := range t.Files {
		t.Files[i] = strings.TrimSpace(t.Files[i])
	}
}

// fold lowers a name, since on macOS case does not tell two refs apart.
func fold(name string) string { return strings.ToLower(strings.TrimSpace(name)) }
