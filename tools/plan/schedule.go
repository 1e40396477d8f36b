package plan

import (
	"slices"

	"swarmforge/tools/plan/claim"
)

// Schedule decides which tasks of a plan start.
type Schedule struct {
	run    *Run
	claims []claim.Claim // each is compiled when it is first needed
}

// NewSchedule returns the schedule of a run. It lasts until the run's tasks or
// sites change.
func NewSchedule(r *Run) Schedule { return Schedule{r, make([]claim.Claim, len(r.Plan.Tasks))} }

func (s Schedule) claim(i int) claim.Claim {
	if s.claims[i] == nil {
		s.claims[i] = claim.New(s.run.Sites, s.run.Plan.Tasks[i].Files...)
	}
	return s.claims[i]
}

// Hold is files that are not free.
type Hold struct {
	Holder string // a task or a role
	Claim  claim.Claim
}

// Holds returns the files of the tasks that run.
func (s Schedule) Holds() []Hold {
	var holds []Hold
	for i, t := range s.run.Plan.Tasks {
		if s.run.State(t.ID) == Running {
			holds = append(holds, Hold{s.run.Plan.TaskName(t.ID), s.claim(i)})
		}
	}
	return holds
}

// Worker is an idle role, and the pool that it belongs to.
type Worker struct{ Name, Pool string }

// Start is a task and who is to do it.
type Start struct {
	Task   Task
	Worker string
}

// Next returns the tasks to start now, in the plan's order: those of the present
// phase whose dependencies have landed, whose files nobody holds, and for which
// a worker is idle. It changes nothing.
func (s Schedule) Next(idle []Worker, holds []Hold) []Start {
	if len(idle) == 0 || s.run.Stage() != Underway {
		return nil
	}
	idle, holds = slices.Clone(idle), slices.Clip(holds)
	phase := s.run.Phase()
	var starts []Start
	for i, t := range s.run.Plan.Tasks {
		if t.Phase != phase || s.run.State(t.ID) != Waiting || slices.ContainsFunc(t.After, s.run.unlanded) {
			continue
		}
		w := slices.IndexFunc(idle, func(w Worker) bool { return w.Name == t.To || w.Pool == t.To })
		if w < 0 || Holder(holds, s.claim(i)) != "" {
			continue
		}
		starts = append(starts, Start{t, idle[w].Name})
		idle, holds = slices.Delete(idle, w, w+1), append(holds, Hold{t.ID, s.claim(i)})
	}
	return starts
}

func (p *Progress) unlanded(id string) bool { return p.State(id) != Landed }

// Holder returns who holds some of the claimed files, or "".
func Holder(holds []Hold, c claim.Claim) string {
	for _, h := range holds {
		if _, ok := c.Overlap(h.Claim); ok {
			return h.Holder
		}
	}
	return ""
}
