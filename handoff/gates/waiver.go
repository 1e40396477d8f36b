package gates

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// A waiver lets through a failure that the person has seen, and no later fault
// of the same gate. It is the gate's name and then marks, with spaces between.
// Secrets are marked by their IDs. Anything else is marked by its Digest, and by
// the tree, since a command may fail on one tree in other words each time.
// A finding in a file has a mark of its own too, which holds when others are repaired.
// A stored waiver may be a name alone, which covers every fault but a secret.

// Waivers returns, by gate, the waiver for each of a report's failures.
func (r *Report) Waivers() map[string]string {
	waivers := map[string]string{}
	for _, g := range r.With(Failed) {
		marks := slices.Concat(g.marks(r.Tree)...)
		slices.Sort(marks)
		waivers[g.Name] = g.Name + " " + strings.Join(slices.Compact(marks), " ")
	}
	return waivers
}

// marks returns, for each blocking finding, the words of which any one waives it.
func (r Result) marks(tree string) [][]string {
	var all [][]string
	alike := map[string]int{}
	for _, f := range r.blocking() {
		marks := []string{r.Digest, tree[:12]}
		if fact := r.fact(f); f.ID != "" {
			marks = []string{f.ID}
		} else if f.File != "" {
			alike[fact]++
			marks = append(marks, fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, fact, alike[fact]))))
		}
		all = append(all, marks)
	}
	return all
}

// excuses reports whether the person's waivers cover all of a gate's faults.
func (c *check) excuses(g Result) bool {
	whole, findings := slices.Contains(c.Waivers, g.Name), g.blocking()
	for i, marks := range g.marks(c.set.Tree) {
		if (!whole || findings[i].ID != "") && !c.waived(g.Name, marks...) {
			return false
		}
	}
	return true
}

// waived reports whether a waiver for a gate has one of the marks.
func (c *check) waived(gate string, marks ...string) bool {
	return slices.ContainsFunc(c.Waivers, func(waiver string) bool {
		name, has, _ := strings.Cut(waiver, " ")
		return name == gate && slices.ContainsFunc(strings.Fields(has), func(mark string) bool { return slices.Contains(marks, mark) })
	})
}
