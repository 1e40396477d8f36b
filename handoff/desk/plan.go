package desk

import (
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"swarmforge/handoff"
	"swarmforge/internal/git"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
)

// addressInPlan returns the kind and recipients of a plan's handoff. Where an
// ordinary task would return to the first role, it goes to the daemon.
func (d *Desk) addressInPlan(f Finish, route handoff.Route) (kind string, to []string, err error) {
	kind, to = handoff.Forward, route.After(d.Me)
	if f.Back != "" {
		kind = handoff.Rework
	}
	switch {
	case f.Card != "":
		err = errors.New("a plan's task keeps its route; leave out --card")
	case f.To != "":
		to, err = d.Team.Address(d.Me.Name, handoff.SplitList(f.To))
	case f.Back != "", d.Me.OffRoute:
		to = handoff.SplitList(route.Before(d.Me))
	}
	if err == nil {
		err = d.Team.CheckPlanRecipients(to)
	}
	switch {
	case err != nil:
		return "", nil, refusal.Errorf("%w", err)
	case len(to) > 0:
		return kind, to, nil
	case kind == handoff.Forward:
		kind = handoff.Final
	}
	return kind, []string{handoff.Swarm}, nil
}

// maxCatchUps is how often one command merges a plan's branch and runs the
// gates. If the branch moves yet again, the daemon hands the task back.
const maxCatchUps = 3

// turnPatience is how long each of them waits for its turn. The first soon goes
// on without, so that a fault is told at once. A task that lands out of turn may
// be handed back.
var turnPatience = [maxCatchUps]time.Duration{2 * time.Second, 5 * time.Minute}

// land sends a plan's finished task to its branch, having merged that. Roles take
// turns at it, or n that finish together would check n²/2 times.
func (d *Desk) land(p parcel) error {
	m, merged := p.mail[0], ""
	var endTurn func()
	for attempt, patience := range turnPatience {
		if endTurn == nil && d.AwaitTurn != nil {
			if endTurn = d.AwaitTurn(m.Get(handoff.Plan), patience); endTurn != nil {
				defer endTurn() // once the mail is posted
			}
		}
		branch := handoff.PlanBranch(m.Get(handoff.Plan))
		tip, err := d.repo().Tip(handoff.PlanRef(m.Get(handoff.Plan)))
		if err != nil {
			return err
		}
		if attempt > 0 && tip == merged {
			break
		}
		if merged = tip; tip != "" { // the daemon tells the person of a branch that is gone
			err = d.merge(branch, tip)
		}
		if conflict, ok := errors.AsType[*git.Conflict](err); ok {
			return refusal.Errorf("CONFLICT: merging %s: %w\nResolve it, keeping both sides' intent, commit, then run this again.", branch, conflict)
		}
		if err == nil {
			err = d.extend(&p, tip)
		}
		if err == nil {
			m.Recommit(p.commit)
			err = d.inspect(p)
		}
		if err != nil {
			return err
		}
	}
	return d.post(p)
}

// extend brings a parcel up to HEAD, after tip was merged.
func (d *Desk) extend(p *parcel, tip string) error {
	head, err := d.repo().Log(atMost(1), "HEAD")
	switch {
	case len(head) == 0 || head[0].Hash == p.commit:
		return err
	case slices.Equal(head[0].Parents, []string{p.commit, tip}):
		p.own = append(p.own, head[0])
	default:
		p.own, err = d.own(head[0].Hash, handoff.Work{Items: p.answers})
	}
	p.commit = head[0].Hash
	return err
}

// landAgain finishes, with no thought of the agent's, a task that came back only
// because the plan's branch had moved.
func (d *Desk) landAgain(w handoff.Work) error {
	err := d.done(Finish{})
	if refusal.Is(err) {
		d.show(w)
		return refusal.Errorf("%w\nThis task was finished, but its plan's branch moved. Repair that, then run `swarm done`.", err)
	}
	return err
}

// showBrief prints what a plan asks of an item, and where its work so far is.
func (d *Desk) showBrief(it handoff.Item) {
	if !it.InPlan() {
		return
	}
	d.say("%s", it.Text(handoff.Brief))
	if fresh := it.Get(handoff.From) == handoff.Swarm && it.Get(handoff.Checkout) == ""; !fresh && it.Get(handoff.Kind) != handoff.Rework {
		d.say("SO FAR: git diff %s...HEAD", text.Shell(handoff.PlanBranch(it.Get(handoff.Plan))))
	}
}

func inPlan(w handoff.Work) bool { return slices.ContainsFunc(w.Items, handoff.Item.InPlan) }

// namesPlansTask reports whether a name is of the form PLAN/ID, for a plan that was started.
func (d *Desk) namesPlansTask(task string) bool {
	name, _, ok := strings.Cut(task, "/")
	plans, _ := os.ReadDir(d.Team.Project.State(handoff.PlansDir)) // there may be none
	return ok && slices.ContainsFunc(plans, func(e os.DirEntry) bool { return e.Name() == name })
}
