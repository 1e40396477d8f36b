package report

import (
	"slices"

	"swarmforge/handoff/ledger"
	"swarmforge/internal/project"
	"swarmforge/tools/plan"
)

// mostPlans is how many of the latest plans are shown, and mostItems how many
// tasks of each.
const mostPlans, mostItems = 10, 50

// Plan is a plan's progress, and those of its tasks that matter most.
type Plan struct {
	plan.View
	Items []plan.Item
}

func newPlan(v plan.View) Plan { return Plan{v, v.Foremost(mostItems)} }

// Done returns the share of the tasks that have landed, in percent.
func (p Plan) Done() float64 { return percent(int64(p.Landed), int64(len(p.Tasks))) }

func (r *Report) addPlans(p project.Project, l *ledger.Ledger) error {
	views, err := plan.Views(p, l, r.Made)
	for _, v := range slices.Backward(views[max(len(views)-mostPlans, 0):]) {
		r.Plans = append(r.Plans, newPlan(v))
	}
	return err
}
