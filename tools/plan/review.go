package plan

import (
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"
	"unicode"

	"swarmforge/internal/pathrule"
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
}

const (
	maxSharers = 5
	// maxLines is how many lines of one kind a review prints.
	maxLines = 30
)

// Review looks over a checked plan.
func (p *Plan) Review(tree *claim.Tree) Review {
	r := Review{Name: p.Name, Tasks: len(p.Tasks), Phases: len(p.Phases()), Warnings: []string{}, Shared: []Sharing{}}
	claims, before := make([]claim.Claim, len(p.Tasks)), p.ancestors()
	for i, t := range p.Tasks {
		for _, doubt := range t.doubts() {
			r.Warnings = append(r.Warnings, t.ID+" "+doubt)
		}
		claims[i] = claim.New(tree, t.Files...)
		s := Sharing{Task: t.ID}
		for j := i - 1; j >= 0 && len(s.With) < maxSharers; j-- {
			if p.Tasks[j].Phase != t.Phase || before[i].Bit(j) == 1 || before[j].Bit(i) == 1 {
				continue
			}
			if rule, ok := claims[i].Overlap(claims[j]); ok {
				s.With, s.Rule = slices.Insert(s.With, 0, p.Tasks[j].ID), rule
			}
		}
		if s.With != nil {
			r.Shared = append(r.Shared, s)
		}
	}
	return r
}

// ancestors returns, for each task, the set of those that land before it starts.
func (p *Plan) ancestors() []*big.Int {
	index := make(map[string]int, len(p.Tasks))
	for i, t := range p.Tasks {
		index[t.ID] = i
	}
	sets := make([]*big.Int, len(p.Tasks))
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

// Words by which a brief gives itself away. They are English only.
const (
	verbs = " add build change convert create delete document drop extract fix implement migrate move " +
		"optimise optimize refactor remove rename replace rewrite update upgrade write "
	joints  = " and then plus also "
	fillers = " a an the of to in for any all its their it is are be or and do not don t never no "
)

func in(list, word string) bool { return strings.Contains(list, " "+word+" ") }

func wordsOf(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}

// doubts returns what looks wrong in a brief, though it could run.
func (t Task) doubts() []string {
	var doubts []string
	if second := secondJob(wordsOf(t.Change)); second != "" {
		doubts = append(doubts, fmt.Sprintf("may be two jobs (%q); if so, split it", second))
	}
	asked, forbidden := t.instructions()
	for _, clause := range forbidden {
		words := slices.DeleteFunc(wordsOf(clause), func(w string) bool { return in(fillers, w) })
		if len(words) > 0 && !slices.ContainsFunc(words, func(w string) bool { return !slices.Contains(asked, w) }) {
			doubts = append(doubts, fmt.Sprintf("both asks for and rules out %q; drop one", text.Cut(clause, 60)))
		}
		for word := range strings.FieldsSeq(clause) {
			word = strings.Trim(word, "`'\"(),")
			if strings.ContainsAny(word, "./") && slices.Contains(t.Files, word) && pathrule.New(t.Files...).Match(word) {
				doubts = append(doubts, fmt.Sprintf("both lists and rules out %s; drop one", text.Cut(word, 60)))
			}
		}
	}
	if slices.Contains([]string{"true", ":", "exit 0"}, t.DoneWhen) {
		doubts = append(doubts, "has a done_when that cannot fail; test the change")
	}
	return doubts
}

// secondJob returns the words that begin a second job, or "". Tests for the
// first are not one.
func secondJob(words []string) string {
	for i := 1; i+1 < len(words); i++ {
		rest := words[i:min(i+5, len(words))]
		another := in(verbs, words[i+1]) || words[i] == "and" && words[i+1] == "also"
		if in(joints, words[i]) && another && !slices.ContainsFunc(rest, func(w string) bool { return strings.HasPrefix(w, "test") }) {
			return strings.Join(rest, " ")
		}
	}
	return ""
}

// instructions returns the words of what a brief asks for, and the clauses that
// rule something out.
func (t Task) instructions() (asked, forbidden []string) {
	clauses := strings.NewReplacer(". ", "\n", "; ", "\n", ", ", "\n", " but ", "\n")
	for clause := range strings.Lines(clauses.Replace(t.OutOfScope + " ")) {
		forbidden = append(forbidden, strings.TrimSpace(clause))
	}
	for i, source := range []string{t.Change, t.Context} {
		for clause := range strings.Lines(clauses.Replace(strings.ToLower(source) + " ")) {
			clause = strings.TrimSpace(clause)
			if slices.ContainsFunc([]string{"do not ", "don't ", "never "}, func(no string) bool { return strings.HasPrefix(clause, no) }) {
				forbidden = append(forbidden, clause)
			} else if i == 0 {
				asked = append(asked, wordsOf(clause)...)
			}
		}
	}
	return asked, forbidden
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
