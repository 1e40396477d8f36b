package plan

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"swarmforge/internal/text"
)

// Describe returns the plan in full for whoever judges it, without the tasks
// that are the same in known.
func (p *Plan) Describe(known *Plan) string {
	old := make(map[string]Task, len(known.Tasks))
	for _, t := range known.Tasks {
		old[t.ID] = t
	}
	var b strings.Builder
	fmt.Fprintf(&b, "Plan %s: %s\n", p.Name, text.Line(p.Goal))
	if len(p.PauseAfter) > 0 {
		fmt.Fprintf(&b, "It pauses after phases %v.\n", p.PauseAfter)
	}
	if gone := slices.DeleteFunc(slices.Clone(known.PauseAfter), func(phase int) bool { return slices.Contains(p.PauseAfter, phase) }); len(gone) > 0 {
		fmt.Fprintf(&b, "It no longer pauses after phases %v.\n", gone)
	}
	for _, t := range p.Tasks {
		before := old[t.ID]
		if delete(old, t.ID); before.Same(t) {
			continue
		}
		fmt.Fprintf(&b, "\nTASK: %s, phase %d, to %s", t.ID, t.Phase, t.To)
		for _, more := range [][2]string{{"after", strings.Join(t.After, " ")}, {"budget", t.Budget.String()}, {"added by", t.AddedBy}} {
			if more[1] != "" {
				fmt.Fprintf(&b, ", %s %s", more[0], more[1])
			}
		}
		fmt.Fprintf(&b, "\n%s\n", t.Brief())
	}
	for _, t := range known.Tasks {
		if _, gone := old[t.ID]; gone && t.AddedBy == "" {
			fmt.Fprintf(&b, "\nREMOVED: %s\n", t.ID)
		}
	}
	return text.Plain(b.String())
}

// DescribeProposal returns a plan that is proposed for a run, for whoever judges it.
func (r *Run) DescribeProposal(p *Plan) string {
	if len(r.Plan.Tasks) == 0 {
		return p.Describe(&r.Plan)
	}
	others := fmt.Sprintf("The other tasks are unchanged; `swarm plan show %s --briefs` has them.\n", p.Name)
	return p.Describe(&r.Plan) + "\n" + strings.Join(append(r.Caveats(p), others), "\n")
}

// Same reports whether two tasks ask for the same in every way.
func (t Task) Same(other Task) bool {
	if len(t.After) == 0 && len(other.After) == 0 {
		t.After = other.After
	}
	return reflect.DeepEqual(t, other)
}

// ForApproval returns what `swarm approve` shows of a run, and the digest of
// that. Both are empty if it does not wait for the person.
func (r *Run) ForApproval() (shown, digest string) {
	switch p := r.Proposed(); {
	case r.PauseComesFirst():
		return fmt.Sprintf("Phase %d of %s has landed.\n", r.Pause, r.Plan.Name), ""
	case p != nil:
		shown = r.DescribeProposal(p) + "\nAgents will run each DONE_WHEN command unasked.\n"
		if r.Proposal != nil && r.Proposal.Remark != "" {
			shown += text.Plain(r.Proposal.Remark) + "\n"
		}
		return shown, p.Digest()
	}
	return "", ""
}
