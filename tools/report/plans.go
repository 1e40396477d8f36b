package report

import (
	"slices"

	"swarmforge/handoff/ledger"
	"swarmforge/internal/project"
	"swarmforge/tools/plan"
)

// mostPlans is how many of the latest plans are shown, each with at most
// mostTasks of its tasks.
const mostPlans = 10

// Plan is a plan's progress, and its tasks that have not landed before those that have.
type Plan struct {
	plan.View
	Items []plan.Item
}

// Done returns the share of the tasks that have landed, in percent.
func (p Plan) Done() float64 { return percent(int64(p.Landed), int64(len(p.Tasks))) }

func (r *Report) addPlans(p project.Project, l *ledger.Ledger) error {
	views, err := plan.Views(p, l, r.Made)
	for _, v := range slices.Backward(views[max(len(views)-mostPlans, 0):]) {
		landed := func(it plan.Item) bool { return it.State == plan.Landed }
		items := slices.Concat(
			slices.DeleteFunc(slices.Clone(v.Tasks), landed),
			slices.DeleteFunc(slices.Clone(v.Tasks), func(it plan.Item) bool { return !landed(it) }))
		r.Plans = append(r.Plans, Plan{v, items[:min(len(items), mostTasks)]})
	}
	return err
}
