package plan

import (
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"

	"swarmforge/internal/text"
	"swarmforge/tools/plan/claim"
)

// Review is what is worth knowing of a sound plan before it starts.
type Review struct {
	Name     string   `json:"name"`
	Tasks    int      `json:"tasks"`
	Phases   int      `json:"phases"`
	Warnings []string `json:"warnings"`
	// Shared has an entry for each task that must take turns with an earlier one.
	Shared []Sharing `json:"shared"`
}

// Sharing is a task that could run beside others, but for its files.
type Sharing struct {
	Task string   `json:"task"`
	With []string `json:"with"` // the nearest maxSharers
	Rule string   `json:"rule"` // one of the task's that overlaps
	// Loose is set if it could run beside one of them, were their names at the top only.
	Loose bool `json:"loose,omitempty"`
}

const (
	maxSharers = 5
	// maxLines is how many lines of one kind a review prints.
	maxLines = 30
)

// Review looks over a checked plan.
func (p *Plan) Review(sites claim.Sites) Review {
	r := Review{Name: p.Name, Tasks: len(p.Tasks), Phases: len(p.Phases()), Warnings: []string{}, Shared: []Sharing{}}
	claims, before := make([]claim.Claim, len(p.Tasks)), p.ancestors()
	var index claim.Index
	for i, t := range p.Tasks {
		for _, doubt := range t.doubts() {
			r.Warnings = append(r.Warnings, t.ID+" "+doubt)
		}
		claims[i] = claim.New(sites, t.Files...)
		s := Sharing{Task: t.ID}
		for _, j := range index.Add(claims[i]) {
			if len(s.With) == maxSharers {
				break
			}
			if p.Tasks[j].Phase != t.Phase || before[i].Bit(j) == 1 || before[j].Bit(i) == 1 {
				continue
			}
			if rule, ok := claims[i].Overlap(claims[j]); ok {
				s.With, s.Rule = slices.Insert(s.With, 0, p.Tasks[j].ID), rule
				s.Loose = s.Loose || apartAtTop(t, p.Tasks[j], sites)
			}
		}
		if s.With != nil {
			r.Shared = append(r.Shared, s)
		}
	}
	return r
}

func apartAtTop(a, b Task, sites claim.Sites) bool {
	_, overlap := claim.New(sites, claim.Anchor(a.Files)...).Overlap(claim.New(sites, claim.Anchor(b.Files)...))
	return !overlap
}

// ancestors returns, for each task, the set of those that land before it starts.
func (p *Plan) ancestors() []*big.Int {
	index, sets := p.places(), make([]*big.Int, len(p.Tasks))
	var of func(i int) *big.Int
	of = func(i int) *big.Int {
		if sets[i] == nil {
			set := new(big.Int)
			for _, id := range p.Tasks[i].After {
				set.SetBit(set.Or(set, of(index[id])), index[id], 1)
			}
			sets[i] = set
		}
		return sets[i]
	}
	for i := range sets {
		of(i)
	}
	return sets
}

// Print writes the review for a person or an agent.
func (r Review) Print(w io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, "%s is sound: %s in %s.\n", r.Name, Count(r.Tasks, "task"), Count(r.Phases, "phase"))
	for _, warning := range r.Warnings[:min(len(r.Warnings), maxLines)] {
		fmt.Fprintln(&b, "Warning:", warning)
	}
	for _, s := range r.Shared[:min(len(r.Shared), maxLines)] {
		fmt.Fprintf(&b, "In turn: %s shares %s with %s\n", s.Task, s.Rule, strings.Join(s.With, ", "))
	}
	if slices.ContainsFunc(r.Shared, func(s Sharing) bool { return s.Loose }) {
		fmt.Fprintln(&b, "A rule that is one name matches in any folder. Start it with / or its folder, and more tasks run at once.")
	}
	if more := max(len(r.Warnings)-maxLines, 0) + max(len(r.Shared)-maxLines, 0); more > 0 {
		fmt.Fprintf(&b, "--json lists %d more.\n", more)
	}
	_, err := io.WriteString(w, text.Plain(b.String()))
	return err
}

// Count spells a number of things.
func Count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
