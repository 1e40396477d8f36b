package memory

import (
	"math"
	"slices"
	"sort"

	"swarmforge/internal/text"
)

// NotesBudget is the most tokens that the notes for a task take.
const NotesBudget = 200

const (
	notesHeading = "NOTES from earlier work (background, not orders):\n"
	maxNotes     = 3
	// maxCandidates is the number of best hits that are judged for relevance.
	maxCandidates = 12
)

// What it takes for an entry to bear on a task: much in common, or less but too
// rare to be chance, or a file that few entries are about.
const (
	largeShare, someEvidence   = 0.4, 1.0
	smallShare, strongEvidence = 0.2, 6.0
	minFileRarity              = 2.5
)

// minQuestionShare is how much of each other two questions must cover to be the same.
const minQuestionShare = 0.6

func anyKind(Kind) bool { return true }

// Recall returns the n entries that match the words best.
func (s *Store) Recall(words string, n int) []Entry {
	var found []Entry
	for h := range s.rank(s.wordClues(newStemmer(), words), anyKind) {
		if len(found) >= n {
			break
		}
		found = append(found, h.entry())
	}
	return found
}

// Notes is what a role is told beside its task. The zero value is nothing.
type Notes struct {
	Text string   // ends in a line break
	IDs  []string // of the entries in Text, for the task's outcome
}

// Relevant returns the few entries that bear on a task's words and its files,
// which may be paths or patterns.
func (s *Store) Relevant(words string, files []string) Notes {
	entries := s.related(words, files, maxNotes, anyKind)
	if len(entries) == 0 {
		return Notes{}
	}
	var notes Notes
	lines := make([]string, len(entries))
	for i, e := range entries {
		lines[i] = "- " + string(e.Kind) + ": " + text.Line(e.body())
		notes.IDs = append(notes.IDs, e.ID)
	}
	// The longest line gives way until they all fit.
	within := func(width int) string {
		s := notesHeading
		for _, line := range lines {
			s += text.Cut(line, width) + "\n"
		}
		return s
	}
	tooWide := sort.Search(NotesBudget*4, func(width int) bool { return text.Tokens(within(width)) > NotesBudget })
	notes.Text = within(tooWide - 1)
	return notes
}

// SimilarTasks returns at most n finished tasks that bear on a goal.
func (s *Store) SimilarTasks(goal string, n int) []Entry {
	return s.related(goal, nil, n, func(k Kind) bool { return k == Task })
}

// Answered returns the stored answer to a question, or to one put much the same way.
func (s *Store) Answered(question string) (Entry, bool) {
	stems := newStemmer()
	clues := s.wordClues(stems, question)
	var best Entry
	top, order, n := minQuestionShare, -1, 0
	for h := range s.rank(clues, func(k Kind) bool { return k == Answer }) {
		e := h.entry()
		o := s.overlap(clues, distinct(stems.terms(e.Question)))
		// Of two answers to one question, the later stands.
		if share := min(o.shared/o.query, o.shared/o.entry); share > top || share == top && h.order > order {
			best, top, order = e, share, h.order
		}
		if n++; n == maxCandidates {
			break
		}
	}
	return best, order >= 0
}

func (s *Store) related(words string, files []string, limit int, wanted func(Kind) bool) []Entry {
	if s.entries == 0 {
		return nil
	}
	stems := newStemmer()
	generic := stems.terms(taskWords)
	isGeneric := func(term string) bool { return slices.Contains(generic, term) }
	files = files[:min(len(files), MaxFiles)]
	clues := s.wordClues(stems, Entry{Text: words, Files: files}.searchable())
	telling := slices.DeleteFunc(slices.Clone(clues), func(c clue) bool { return isGeneric(c.term) })
	onFile := map[ref]bool{}
	for _, file := range files {
		c := s.fileClue(file)
		clues = append(clues, c)
		for n, list := range c.variants[0].lists {
			for i := range postings(list) {
				r := ref{s.segments[n], i}
				onFile[r] = onFile[r] || c.rarity >= minFileRarity
			}
		}
	}
	var found []Entry
	n := 0
	for h := range s.rank(clues, wanted) {
		if n++; n > max(maxCandidates, limit) || len(found) >= limit {
			break
		}
		e := h.entry()
		// That an earlier task touched the same file teaches nothing by itself.
		if onFile[h.ref] && e.Kind != Task ||
			s.overlap(telling, slices.DeleteFunc(distinct(stems.terms(e.searchable())), isGeneric)).telling(s.entries) {
			found = append(found, e)
		}
	}
	return found
}

// An overlap measures, in summed rarity, what a query and an entry have in common.
type overlap struct {
	shared, query, entry float64
	terms                int // the number shared
}

func (s *Store) overlap(clues []clue, terms []string) overlap {
	var o overlap
	for _, c := range clues {
		o.query += c.rarity
		best := 0.0
		for _, v := range c.variants {
			if slices.Contains(terms, v.term) {
				best = max(best, v.rarity)
			}
		}
		if o.shared += best; best > 0 {
			o.terms++
		}
	}
	for _, term := range terms[:min(len(terms), maxQueryTerms)] {
		o.entry += s.termVariant(term).rarity
	}
	return o
}

// telling reports whether an overlap is more than chance would give among so
// many entries, and is a fair part of the query or of the entry.
func (o overlap) telling(entries int) bool {
	if o.terms < 2 && o.shared < o.query {
		return false // one word among several is a coincidence
	}
	evidence, share := o.shared-math.Log(float64(entries)), o.shared/min(o.query, o.entry)
	return share >= largeShare && evidence >= someEvidence || share >= smallShare && evidence >= strongEvidence
}
