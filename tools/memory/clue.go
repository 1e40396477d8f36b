package memory

import (
	"iter"
	"math"
	"path"
	"slices"
	"strings"
)

const (
	// maxQueryTerms is the number of a query's distinct terms that are searched.
	maxQueryTerms = 100
	// maxFileEntries is the most entries of a segment that one path or pattern finds.
	maxFileEntries = 256

	// unseenEntries are imagined beside the real ones, so that a word is not
	// taken for common because a small store has it in every entry.
	unseenEntries = 100
	synonymWeight = 0.75
)

// A clue is one thing that a query asks for, in each way an entry may have it.
type clue struct {
	term     string // a stem, or "" for a file
	rarity   float64
	variants []variant
}

// admit lets v stand for the clue, at a share of its worth.
func (c *clue) admit(v variant, weight float64) {
	if v.entries > 0 {
		v.rarity = weight * min(v.rarity, c.rarity)
		c.variants = append(c.variants, v)
	}
}

// A variant is a set of entries, as a list for each segment.
type variant struct {
	term    string
	lists   []postings
	entries int
	rarity  float64
}

func (s *Store) rarity(entries int) float64 {
	return math.Log(float64(s.entries+unseenEntries) / (float64(min(entries, s.entries)) + 0.5))
}

func (s *Store) termVariant(term string) variant {
	v := variant{term: term, lists: make([]postings, len(s.segments))}
	for i, seg := range s.segments {
		v.lists[i] = seg.Get(term)
		v.entries += v.lists[i].len()
	}
	v.rarity = s.rarity(v.entries)
	return v
}

// wordClues returns a clue for each distinct term.
func (s *Store) wordClues(stems stemmer, words string) []clue {
	terms := distinct(stems.terms(words[:min(len(words), MaxText)]))
	terms = terms[:min(len(terms), maxQueryTerms)]
	synonyms := stems.synonyms(terms)
	clues := make([]clue, len(terms))
	for i, term := range terms {
		exact := s.termVariant(term)
		clues[i] = clue{term, exact.rarity, []variant{exact}}
		for _, synonym := range synonyms[term] {
			clues[i].admit(s.termVariant(synonym), synonymWeight)
		}
	}
	return clues
}

// fileClue is had by the entries about a path or pattern, about a file that it
// covers, or about a folder above it.
func (s *Store) fileClue(pattern string) clue {
	v := variant{lists: make([]postings, len(s.segments))}
	for i, seg := range s.segments {
		var entries []int
		for list := range seg.about(strings.TrimPrefix(path.Clean(pattern), "/")) {
			v.entries += list.len()
			for entry := range list.newest(maxFileEntries - len(entries)) {
				entries = append(entries, entry)
			}
			if len(entries) == maxFileEntries {
				break
			}
		}
		slices.Sort(entries)
		for _, entry := range slices.Compact(entries) {
			v.lists[i] = v.lists[i].add(entry, mention)
		}
	}
	v.rarity = s.rarity(v.entries)
	return clue{rarity: v.rarity, variants: []variant{v}}
}

// about yields the lists of entries for each path that bears on a pattern.
func (s *segment) about(pattern string) iter.Seq[postings] {
	literal := pattern
	if i := strings.IndexAny(pattern, "*?["); i >= 0 {
		literal = pattern[:i]
	}
	return func(yield func(postings) bool) {
		if literal == "" {
			return // a pattern such as *.go says nothing of a subject
		}
		for rest, list := range s.Prefix(fileKey + literal) {
			if (rest == "" || rest[0] == '/' || literal != pattern) && !yield(list) {
				return
			}
		}
		for dir := path.Dir(pattern); dir != "." && dir != "/"; dir = path.Dir(dir) {
			if !yield(s.Get(fileKey + dir)) {
				return
			}
		}
	}
}

func distinct(terms []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(terms, func(term string) bool {
		repeat := seen[term]
		seen[term] = true
		return repeat
	})
}
