package plan

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"swarmforge/internal/pathrule"
	"swarmforge/internal/text"
)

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
		if len(words) > 0 && !slices.ContainsFunc(words, func(w string) bool { return !asked[w] }) {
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
func (t Task) instructions() (asked map[string]bool, forbidden []string) {
	asked = map[string]bool{}
	for clause := range clauses(t.OutOfScope) {
		forbidden = append(forbidden, strings.TrimSpace(clause))
	}
	for i, source := range []string{t.Change, t.Context} {
		for clause := range clauses(strings.ToLower(source)) {
			clause = strings.TrimSpace(clause)
			if slices.ContainsFunc([]string{"do not ", "don't ", "never "}, func(no string) bool { return strings.HasPrefix(clause, no) }) {
				forbidden = append(forbidden, clause)
			} else if i == 0 {
				for _, word := range wordsOf(clause) {
					asked[word] = true
				}
			}
		}
	}
	return asked, forbidden
}

func clauses(s string) iter.Seq[string] {
	s += " "
	for _, stop := range []string{". ", "; ", ", ", " but "} {
		s = strings.ReplaceAll(s, stop, "\n")
	}
	return strings.Lines(s)
}
