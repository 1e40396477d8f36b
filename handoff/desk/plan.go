package desk

import (
	"cmp"
	"errors"
	"os"
	"slices"

	"swarmforge/handoff"
	"swarmforge/internal/git"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
)

// A plan's tasks do not stack. For each, the role's branch leaves on a detour
// to the task's commit, and it comes back before any other work. While it is
// away, the home ref holds where it was.

// detour is the state of a branch that is away.
type detour struct {
	// For names the item that it is on. It is empty while the branch moves.
	For string `json:"for,omitempty"`
	// Mark and Merged are the state's own, from before it left.
	Mark   string   `json:"mark,omitempty"`
	Merged []string `json:"merged,omitempty"`
}

func (d *Desk) homeRef() string { return "refs/swarm/home/" + git.RefPart(d.Me.Name) }

// destination returns the commit to which w takes the branch, or "" for home.
func destination(w handoff.Work) string {
	if len(w.Items) == 0 {
		return ""
	}
	it := w.Items[0]
	switch {
	case git.IsHash(it.Get(handoff.Checkout)):
		return it.Get(handoff.Checkout)
	case it.InPlan():
		return it.Get(handoff.Commit)
	}
	return ""
}

// position puts the branch where w is to be done. Doing so again changes nothing.
func (d *Desk) position(w handoff.Work) error {
	to := destination(w)
	switch away := d.state.Away; {
	case d.inMainCheckout() || d.box().Shared:
		return nil
	case to != "" && away != nil && away.For == w.Items[0].Name():
		return nil
	case to == "" && away == nil:
		// The desk's state is lost with its worktree, but the home ref is not.
		if _, err := os.Stat(d.Team.Project.State(handoff.PlansDir)); err != nil {
			return nil
		}
	}
	home, err := d.repo().Tip(d.homeRef())
	if err != nil || to == "" && home == "" && d.state.Away == nil {
		return err
	}
	if err := d.leave(home, to != ""); err != nil {
		return err
	}
	if to == "" {
		return d.comeHome(home)
	}
	if err := d.repo().MoveTo(to); err != nil {
		return err
	}
	// What lies beyond the handed commit is an earlier attempt, to be judged with this one.
	d.state.markAt(cmp.Or(w.Items[0].Get(handoff.Commit), to))
	d.state.Away.For, d.state.Undone = w.Items[0].Name(), nil
	return d.save()
}

// leave makes sure that moving the branch loses nothing.
func (d *Desk) leave(home string, outward bool) error {
	head, err := d.cleanHead()
	switch {
	case err != nil, head == home:
	case home == "" && outward:
		err = d.repo().SetRef(d.homeRef(), head)
	case home != "" && (head != d.state.Mark || d.state.Away == nil): // it was not handed on
		err = d.keep(head)
	}
	if err != nil {
		return err
	}
	switch {
	case d.state.Away != nil:
		d.state.Away.For = ""
	case home == "" || home == head:
		d.state.Away = &detour{Mark: d.state.Mark, Merged: d.state.Merged}
	default:
		d.state.Away = &detour{Mark: home}
	}
	return d.save()
}

func (d *Desk) comeHome(home string) error {
	if home != "" {
		if err := d.repo().MoveTo(home); err != nil {
			return err
		}
		if err := d.repo().Run("update-ref", "-d", d.homeRef()); err != nil {
			return err
		}
	}
	d.state.Mark, d.state.Merged = d.state.Away.Mark, d.state.Away.Merged
	d.state.Away, d.state.Undone = nil, nil
	return d.save()
}

// inPlace is position for a command, which explains what is in the way.
func (d *Desk) inPlace(w handoff.Work) error {
	err := d.position(w)
	_, conflict := errors.AsType[*git.Conflict](err)
	if _, blocked := errors.AsType[*git.Blocked](err); blocked || conflict {
		return refusal.Errorf("BLOCKED: this branch must move to other work, but: %w\nCommit that (it is kept on a ref), then run `swarm next`.", err)
	}
	return err
}

// Attempt returns the commit that a member has reached on a plan's item, or ""
// if it has not begun.
func Attempt(m *handoff.Member, item string) (string, error) {
	s, err := readState(m.Mailbox)
	if err != nil || s.Away == nil || s.Away.For != item {
		return "", err
	}
	return m.Repo().Head()
}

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

// land sends a plan's finished task to its branch, having merged that.
func (d *Desk) land(m *handoff.Message, w handoff.Work) error {
	p, merged := parcel{mail: []*handoff.Message{m}, answers: w.Items, whole: true}, ""
	for range maxCatchUps {
		branch := handoff.PlanBranch(m.Get(handoff.Plan))
		tip, err := d.repo().Tip(handoff.PlanRef(m.Get(handoff.Plan)))
		if err != nil {
			return err
		}
		if p.commit != "" && tip == merged {
			break
		}
		if merged = tip; tip != "" { // the daemon tells the person of a branch that is gone
			err = d.merge(branch, tip)
		}
		if conflict, ok := errors.AsType[*git.Conflict](err); ok {
			return refusal.Errorf("CONFLICT: merging %s: %w\nResolve it, keeping both sides' intent, commit, then run this again.", branch, conflict)
		}
		if err == nil {
			p.commit, err = d.repo().Head()
		}
		if err == nil {
			m.Recommit(p.commit)
			p.own, err = d.own(p.commit, w)
		}
		if err == nil {
			err = d.inspect(p)
		}
		if err != nil {
			return err
		}
	}
	return d.post(p)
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
