package evidence

import (
	"slices"

	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/internal/project"
)

// settleEvery is how many tasks begin between two sweeps of the finished ones.
// A finished task outlives one sweep, for the evidence that comes late.
const settleEvery = 100

// Digest keeps Recent beside the journal.
var Digest = journal.Digest[*Recent]{Name: "evidence", Version: 1, New: func() *Recent { return &Recent{} }, Keep: bears}

// Recent is the evidence about the open tasks and the latest, and the gaps in the rest.
type Recent struct {
	// Tasks are in the order in which they began.
	Tasks []*Task
	// Lacking names the latest of the tasks that were swept and lack evidence,
	// and Lacks counts them all.
	Lacking []string
	Lacks   int
	// Begun counts the tasks since the last sweep.
	Begun int

	fold *fold
}

// ReadRecent returns what `swarm evidence` lists. Its cost does not grow with the history.
func ReadRecent(p project.Project) (*Recent, error) {
	r, err := Digest.Read(ledger.JournalPath(p))
	if err == nil {
		newFold(r.Tasks...).result()
	}
	return r, err
}

// Names returns the names of the tasks, newest first.
func (r *Recent) Names() (names []string) {
	seen := map[string]bool{}
	for _, t := range slices.Backward(r.Tasks) {
		if !seen[t.Name] {
			names, seen[t.Name] = append(names, t.Name), true
		}
	}
	return names
}

// Apply implements journal.Fold.
func (r *Recent) Apply(e journal.Event) {
	if r.fold == nil {
		r.fold = newFold(r.Tasks...)
	}
	r.fold.add(e)
	r.Tasks, r.Begun = r.fold.tasks, r.Begun+len(r.fold.tasks)-len(r.Tasks)
	if r.Begun >= settleEvery+len(r.Tasks)/4 {
		r.sweep()
	}
}

func (r *Recent) sweep() {
	var kept []*Task
	for i, t := range r.fold.result() {
		switch {
		case !t.Settled || i >= len(r.Tasks)-listed:
			t.Settled, kept = t.State != Open, append(kept, t)
		case t.Lacking():
			r.Lacking, r.Lacks = append(r.Lacking[max(len(r.Lacking)-listed+1, 0):], t.Name), r.Lacks+1
		}
	}
	r.Tasks, r.Begun, r.fold = kept, 0, nil
}
