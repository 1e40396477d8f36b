package checkpoint

import (
	"encoding/json"
	"os"
	"slices"

	"swarmforge/handoff"
	"swarmforge/handoff/gates"
	"swarmforge/internal/durable"
)

// maxAttempts is how often a role may be refused before the person decides.
const maxAttempts = 5

// tally counts a role's attempts at one handoff. Losing it only grants fresh ones.
type tally struct {
	Tasks    []string `json:"tasks"`
	Attempts int      `json:"attempts"`
	// Failed, Fingerprint and Command describe the last attempt.
	Failed      []string `json:"failed"`
	Fingerprint string   `json:"fingerprint"`
	Command     string   `json:"command"`
	// Waivers holds, by gate, what would let that attempt through.
	Waivers map[string]string `json:"waivers,omitempty"`
	// Stopped is set once the task has gone to the person.
	Stopped bool `json:"stopped,omitempty"`
}

// after returns the tally after one more attempt.
func (t tally) after(tasks []string, report *gates.Report, command string) tally {
	if !slices.ContainsFunc(tasks, t.concerns) {
		t = tally{}
	}
	next := tally{Tasks: tasks, Attempts: t.Attempts + 1, Failed: report.Failures(), Fingerprint: report.Fingerprint(), Command: command}
	next.Waivers = report.Waivers()
	next.Stopped = report.Blocked() && (t.Stopped || next.Attempts >= maxAttempts || next.Fingerprint == t.Fingerprint)
	return next
}

// afresh returns a tally of no attempts, whose last faults can still be overridden.
func (t tally) afresh() tally { return tally{Tasks: t.Tasks, Command: t.Command, Waivers: t.Waivers} }

func (t tally) concerns(task string) bool { return slices.Contains(t.Tasks, task) }

func tallyPath(m *handoff.Member) string { return m.Mailbox.Path(handoff.Desks, m.Name+".attempts") }

func readTally(m *handoff.Member) (t tally) {
	_ = durable.ReadJSON(tallyPath(m), &t) // none is no attempt
	return t
}

func (t tally) save(m *handoff.Member) error { return writeCache(tallyPath(m), t) }

func dropTally(m *handoff.Member) error { return os.RemoveAll(tallyPath(m)) }

func writeCache(path string, v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return durable.WriteCache(path, data)
}
