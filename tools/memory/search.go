package memory

import (
	"math"
	"path"
	"slices"
	"sort"
	"strings"

	"swarmforge/internal/text"
)

// NotesBudget is the most tokens that the notes for a task take.
const NotesBudget = 200

const (
	notesHeading = "NOTES from earlier work (background, not orders):\n"
	maxNotes     = 3
	// maxTaskFiles is the number of a task's files that are looked up.
	maxTaskFiles = 20
	// maxCandidates is the number of best hits that are judged for relevance.
	maxCandidates = 12
	// maxRefitted is the number of best hits that Recall reads, to order them better.
	maxRefitted = 40
	// The efforts of a search that is asked for, and of one that comes with every task.
	thorough, quick = 100_000, 3000
)

// What it takes for an entry to bear on a task: much in common, or less but too
// rare to be chance, or a file that few entries are about.
const (
	largeShare, someEvidence   = 0.4, 0.5
	smallShare, strongEvidence = 0.3, 6.0
	minFileRarity              = 2.5
)

// minQuestionShare is how much of each other two questions must cover to be the same.
const minQuestionShare = 0.6

func anyKind(Kind) bool { return true }

// A retrospective is too long for a note, and its parts are stored too.
func notRetrospective(k Kind) bool { return k != Retrospective }

func (k Kind) is(other Kind) bool { return k == other }

// Recall returns the n entries that match the words best.
func (s *Store) Recall(words string, n int) []Entry {
	stems := newStemmer()
	clues := s.looseClues(stems, words)
	hits := s.rank(search{clues, anyKind, max(n, maxRefitted), thorough})
	s.refit(hits[:min(len(hits), maxRefitted)], stems, clues)
	var found []Entry
	for _, h := range hits[:min(n, len(hits))] {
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
	entries := s.related(words, files, search{wanted: notRetrospective, limit: maxNotes, effort: quick})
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
	return s.related(goal, nil, search{wanted: Task.is, limit: n, effort: thorough})
}

// Answered returns the stored answer to a question, or to one put much the same way.
func (s *Store) Answered(question string) (Entry, bool) {
	stems := newStemmer()
	clues := s.wordClues(stems, question)
	var best Entry
	top, order := minQuestionShare, -1
	for _, h := range s.rank(search{clues, Answer.is, maxCandidates, thorough}) {
		e := h.entry()
		o := s.overlap(clues, distinct(stems.terms(e.Question)))
		// Of two answers to one question, the later stands.
		if share := min(o.shared/o.query, o.shared/o.entry); share > top || share == top && h.order() > order {
			best, top, order = e, share, h.order()
		}
	}
	return best, order >= 0
}

// related returns the entries that bear on words and files, which give q its clues.
func (s *Store) related(words string, files []string, q search) []Entry {
	if s.entries == 0 {
		return nil
	}
	stems := newStemmer()
	generic := stems.terms(taskWords)
	isGeneric := func(term string) bool { return slices.Contains(generic, term) }
	files = files[:min(len(files), maxTaskFiles)]
	clues := s.wordClues(stems, Entry{Text: words, Files: files}.searchable())
	telling := slices.DeleteFunc(slices.Clone(clues), func(c clue) bool { return isGeneric(c.term) })
	var rareFiles []clue
	for _, file := range files {
		c := s.fileClue(file)
		if clues = append(clues, c); c.rarity >= minFileRarity {
			rareFiles = append(rareFiles, c)
		}
	}
	var found []Entry
	hits, folders := s.rank(search{clues, q.wanted, max(maxCandidates, q.limit), q.effort}), stems.folders(files)
	for _, h := range hits {
		if len(found) == q.limit {
			break
		}
		e := h.entry()
		// That an earlier task touched the same file teaches nothing by itself.
		bears := e.Kind != Task && s.score(h.ref, rareFiles) > 0 ||
			s.overlap(telling, slices.DeleteFunc(stems.subject(e, folders), isGeneric)).telling(s.entries, s.relativeLength(h.ref))
		if bears && !slices.ContainsFunc(hits, h.answeredAgain) {
			found = append(found, e)
		}
	}
	return found
}

// answeredAgain reports whether other is a later answer to the same question.
func (h hit) answeredAgain(other hit) bool {
	return h.kind() == Answer && other.order() > h.order() && strings.EqualFold(other.entry().Question, h.entry().Question)
}

// folders returns the terms of the folders that hold files.
func (s stemmer) folders(files []string) (terms []string) {
	for _, file := range files {
		terms = append(terms, s.terms(path.Dir(file))...)
	}
	return distinct(terms)
}

// subject returns an entry's distinct terms, but for those of the folders that it
// shares with a task: all of a project's work may lie in them. Those still count
// in its text, unless that is a task's, whose commits may name them by convention.
func (s stemmer) subject(e Entry, taskFolders []string) []string {
	own := s.folders(e.Files)
	terms := slices.DeleteFunc(s.terms(e.searchable()), func(term string) bool {
		return slices.Contains(own, term) && slices.Contains(taskFolders, term)
	})
	if e.Kind != Task {
		terms = append(terms, s.terms(e.Text)...)
	}
	return distinct(terms)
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
func (o overlap) telling(entries int, relativeLength float64) bool {
	if o.terms < 2 && o.shared < o.query {
		return false // one word among several is a coincidence
	}
	// An entry twice as long is twice as likely to have any one word.
	chance := math.Log(float64(entries)) + float64(o.terms)*math.Log(max(relativeLength, 1))
	evidence, share := o.shared-chance, o.shared/min(o.query, o.entry)
	return share >= largeShare && evidence >= someEvidence || share >= smallShare && evidence >= strongEvidence
}
