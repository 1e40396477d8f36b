package desk

import (
	"slices"

	"swarmforge/handoff"
)

// maxBatchWords is the most bytes of notes and reasons in one batch, all of which
// its agent is shown at once.
const maxBatchWords = 4 * handoff.MaxNote

// take moves the first waiting item into process, with those that belong in a
// batch with it. It takes nothing if may refuses that first item.
func (d *Desk) take(asBatch bool, may func(handoff.Item) bool) (handoff.Work, error) {
	limit := 1
	if asBatch {
		limit = max(d.Me.Limits.Batch, 1)
	}
	var items []handoff.Item
	var words int
	astray := Astray(d.Me)
	for it, err := range d.box().Waiting("") {
		if err != nil {
			return handoff.Work{}, err
		}
		if len(items) > 0 && it.Get(handoff.Priority) != items[0].Get(handoff.Priority) {
			break
		}
		if astray(it.Message) || len(items) > 0 && !together(items[0], it) {
			continue
		}
		if len(items) == 0 && may != nil && !may(it) {
			break
		}
		if words += len(it.Remark()); words > maxBatchWords && len(items) > 0 {
			break
		}
		if items = append(items, it); len(items) == limit || solitary(it) {
			break
		}
	}
	if len(items) == 0 {
		return handoff.Work{}, nil
	}
	w, err := d.box().Take(items, asBatch, d.Now())
	d.state.took(w)
	return w, err
}

// together reports whether two items may share a batch.
func together(a, b handoff.Item) bool {
	return a.IsGit() == b.IsGit() && a.MergeOnly() == b.MergeOnly() && a.Get(handoff.Branch) == b.Get(handoff.Branch) && !solitary(b)
}

// solitary reports whether an item is never part of a batch.
func solitary(it handoff.Item) bool {
	return it.InPlan() || it.Get(handoff.Checkout) != "" || it.Get(handoff.Kind) == handoff.Consult
}

func (s *state) took(w handoff.Work) {
	switch {
	case len(w.Items) == 0:
	case !w.Items[0].IsGit():
		s.Thread = trail(w.Items[0].Message)
	case w.Items[0].IsWork():
		s.Earlier, s.Worked, s.Thread = s.Worked, nil, ""
		if slices.Contains(w.Tasks(), s.Sent.Task) {
			s.Sent = sent{}
		}
		for _, it := range w.Items {
			s.Worked = append(s.Worked, lineage(it.Message))
		}
	default:
		over := func(h map[string]string) bool {
			return w.Items[0].Get(handoff.Kind) != handoff.Copy && h[handoff.Task] == w.Items[0].Get(handoff.Task)
		}
		s.Worked, s.Earlier = slices.DeleteFunc(s.Worked, over), slices.DeleteFunc(s.Earlier, over)
	}
}

// lineage returns the headers that a task's next handoff builds on.
func lineage(m *handoff.Message) map[string]string {
	h := map[string]string{
		handoff.Task: m.Get(handoff.Task), handoff.Commit: m.Get(handoff.Commit),
		handoff.Origin: m.TaskOrigin(), handoff.Trail: trail(m),
	}
	for _, key := range handoff.Carried {
		if v := m.Get(key); v != "" {
			h[key] = v
		}
	}
	if m.Get(handoff.Kind) != handoff.Rework {
		h[handoff.Priority] = m.Get(handoff.Priority)
	}
	return h
}

func trail(m *handoff.Message) string {
	if t := m.Get(handoff.Trail); t != "" {
		return t
	}
	return m.Get(handoff.From)
}

// worked returns the lineage of a task in the last work taken, or nil.
func (s *state) worked(task string) map[string]string { return find(s.Worked, task) }

func find(lineages []map[string]string, task string) map[string]string {
	for _, h := range slices.Backward(lineages) {
		if h[handoff.Task] == task {
			return h
		}
	}
	return nil
}
