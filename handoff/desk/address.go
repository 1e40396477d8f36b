package desk

import (
	"cmp"
	"slices"
	"strings"

	"swarmforge/handoff"
	"swarmforge/internal/refusal"
)

// address writes the mail that moves one task on: the handoff, and any copies.
// past is the task's lineage, which for a new task holds at most its card.
func (d *Desk) address(f Finish, task string, past map[string]string, commit string) ([]*handoff.Message, error) {
	past[handoff.Card] = cmp.Or(f.Card, past[handoff.Card])
	route, err := d.Team.Route(past[handoff.Card], handoff.SplitList(past[handoff.Trail]))
	if err != nil {
		return nil, refusal.Errorf("%w", err)
	}
	var kind string
	var to []string
	if past[handoff.Plan] != "" {
		kind, to, err = d.addressInPlan(f, route)
	} else {
		kind, to, err = d.addressOnRoute(f, task, route)
	}
	if err != nil {
		return nil, err
	}

	m := d.continuing(handoff.NewHandoff(d.Me.Name, to, task, commit), past).Set(handoff.Kind, kind)
	m.AddRemark(f.Back).AddRemark(f.Note)
	if kind == handoff.Rework {
		return []*handoff.Message{m.Set(handoff.Priority, handoff.Early)}, nil
	}
	if priority, err := handoff.ParsePriority(past[handoff.Priority]); err == nil {
		m.Set(handoff.Priority, priority)
	}
	return d.withCopies(m, route), nil
}

// addressOnRoute returns the kind and recipients of an ordinary task's handoff.
func (d *Desk) addressOnRoute(f Finish, task string, route handoff.Route) (kind string, to []string, err error) {
	kind, to = handoff.Forward, route.After(d.Me)
	last := len(to) == 0 && !d.Me.OffRoute
	switch {
	case f.To != "":
		if to, err = d.Team.Address(d.Me.Name, handoff.SplitList(f.To)); err != nil {
			return "", nil, refusal.Errorf("%w", err)
		}
	case f.Back != "", len(to) == 0 && !last:
		if to = []string{route.Before(d.Me)}; to[0] == "" {
			return "", nil, refusal.Errorf("no role has had %s before you; name one with `--to ROLE`", task)
		}
	case last:
		to = []string{route.Home()}
	}
	switch {
	case f.Back != "":
		kind = handoff.Rework
	case last && slices.Equal(to, []string{route.Home()}):
		kind = handoff.Final
	}
	return kind, to, nil
}

// continuing gives a handoff the headers that tie it to its task's past.
func (d *Desk) continuing(m *handoff.Message, past map[string]string) *handoff.Message {
	for _, key := range handoff.Carried {
		m.Set(key, past[key])
	}
	if first := d.Team.First(); past[handoff.Origin] == "" && first.InRoot() {
		branch, _ := first.Repo().Branch() // without one, the task lands wherever the checkout is
		m.Set(handoff.Branch, branch)
	}
	return m.Set(handoff.Origin, past[handoff.Origin]).Set(handoff.Trail, extend(past[handoff.Trail], d.Me.Name))
}

func extend(trail, role string) string { return strings.TrimSpace(trail + " " + role) }

// withCopies returns m and the merge-only copy that the conf asks for.
func (d *Desk) withCopies(m *handoff.Message, route handoff.Route) []*handoff.Message {
	to := slices.DeleteFunc(route.Copies(d.Me), func(name string) bool { return slices.Contains(m.List(handoff.To), name) })
	if len(to) == 0 || m.InPlan() {
		return []*handoff.Message{m}
	}
	c := m.Clone().Set(handoff.To, strings.Join(to, ",")).Set(handoff.Priority, handoff.Urgent)
	return []*handoff.Message{m, c.Set(handoff.Kind, handoff.Copy).Set(handoff.NonForwarding, "true")}
}
