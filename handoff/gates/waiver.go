package gates

import (
	"slices"
	"strings"
)

// A waiver lets through a failure that the person has seen, and no later fault
// of the same gate. It is the gate's name and then marks, with spaces between.
// Secrets are marked by their IDs. Anything else is marked by its Digest, and by
// the tree, since a command may fail on one tree in other words each time.
// A stored waiver may be a name alone, which covers every fault but a secret.

// Waivers returns, by gate, the waiver for each of a report's failures.
func (r *Report) Waivers() map[string]string {
	waivers := map[string]string{}
	for _, g := range r.With(Failed) {
		var marks []string
		for _, f := range g.blocking() {
			marks = append(marks, f.marks(g, r.Tree)...)
		}
		slices.Sort(marks)
		waivers[g.Name] = g.Name + " " + strings.Join(slices.Compact(marks), " ")
	}
	return waivers
}

// marks returns the words of which any one waives a finding.
func (f Finding) marks(g Result, tree string) []string {
	if f.ID != "" {
		return []string{f.ID}
	}
	return []string{g.Digest, tree[:12]}
}

// excuses reports whether the person's waivers cover all of a gate's faults.
func (c *check) excuses(g Result) bool {
	whole := slices.Contains(c.Waivers, g.Name)
	return !slices.ContainsFunc(g.blocking(), func(f Finding) bool {
		return (!whole || f.ID != "") && !c.waived(g.Name, f.marks(g, c.set.Tree)...)
	})
}

// waived reports whether a waiver for a gate has one of the marks.
func (c *check) waived(gate string, marks ...string) bool {
	return slices.ContainsFunc(c.Waivers, func(waiver string) bool {
		name, has, _ := strings.Cut(waiver, " ")
		return name == gate && slices.ContainsFunc(strings.Fields(has), func(mark string) bool { return slices.Contains(marks, mark) })
	})
}
