package handoff

import (
	"encoding/json"
	"errors"
	"fmt"
)

// The headers of a plan's task, which follow it from one handoff to the next.
const (
	Plan     = "plan"      // the plan's name
	Brief    = "brief"     // a JSON string: what each role on the route is shown
	Files    = "files"     // a JSON array of gitignore rules
	DoneWhen = "done_when" // a JSON string
	Budget   = "budget"    // such as minutes=30 tool_calls=100 tokens=200000 cost=2.5
)

// Checkout is the header of a commit that the recipient's branch moves to, in
// place of the one handed: an earlier attempt's work, or what a note is about.
const Checkout = "checkout"

// More values of the Kind header.
const (
	// Again is a plan's finished task that must merge its branch once more.
	Again = "again"
	// Consult is a note whose sender waits for an answer.
	Consult = "consult"
)

// PlansDir is the state folder that holds the plans.
const PlansDir = "plans"

// PlanBranch returns the branch on which a plan's tasks land.
func PlanBranch(plan string) string { return "swarm/" + plan }

// PlanRef returns the full name of that branch.
func PlanRef(plan string) string { return "refs/heads/" + PlanBranch(plan) }

// InPlan reports whether m hands on a plan's task.
func (m *Message) InPlan() bool { return m.IsGit() && m.Get(Plan) != "" }

// EndsInPlan reports whether m is a plan's task at either end of its route:
// finished, or given up by its first worker.
func (m *Message) EndsInPlan() bool { return m.InPlan() && m.Get(To) == Swarm }

// CheckPlanRecipients refuses recipients through whom a plan's task would land
// twice, or reach the person's branch.
func (t *Team) CheckPlanRecipients(to []string) error {
	if len(to) > 1 {
		return errors.New("a plan's task goes to one role at a time; name one with `swarm done --to ROLE`")
	}
	for _, name := range to {
		if pool, err := t.Pool(name); err == nil && (pool[0].InRoot() || pool[0].Dir == t.Project.Root) {
			return fmt.Errorf("a plan's task cannot go to %s, which works in the person's checkout; run `swarm done` to send it along its route", name)
		}
	}
	return nil
}

// SetJSON sets a header to a plain value that may not fit on a line, and returns m.
func (m *Message) SetJSON(key string, v any) *Message {
	data, _ := json.Marshal(v) // strings and lists of them always encode
	return m.Set(key, string(data))
}

// Text returns the string that SetJSON stored, or "".
func (m *Message) Text(key string) (s string) {
	_ = json.Unmarshal([]byte(m.Get(key)), &s)
	return s
}
