package memory

import (
	"cmp"
	"path"
	"strings"
)

// strength is how much an entry has a term: its uses in eighths, and one flag.
type strength byte

const (
	mention   strength = 8
	inOpening strength = 0x80 // the term is in the first sentence, or in a file's path
)

func (s strength) uses() float64 { return float64(s&^inOpening) / float64(mention) }

const (
	// A first term counts twice, and the one at leadTerms one and a half times.
	leadTerms = 8
	// maxOpening is the number of terms past which a first sentence is no summary.
	maxOpening = 30
)

// weigh returns the strength of each of an entry's terms, and how many it has in
// all. Early ones count for more, since people put the point first, and so do
// those of its files, which name the subject that the text takes for granted.
func (s stemmer) weigh(e Entry, subject string) (strengths map[string]strength, length int) {
	terms := s.terms(e.searchable() + " " + subject)
	strengths = make(map[string]strength, len(terms))
	for i, term := range terms {
		early := strength(int(mention) * leadTerms / (leadTerms + i))
		strengths[term] = min(strengths[term]+mention+early, inOpening-1)
	}
	for _, term := range s.folders(e.Files) {
		strengths[term] = min(strengths[term]+2*mention, inOpening-1)
	}
	for _, term := range append(s.paths(e.Files), terms[:min(len(s.terms(e.opening())), maxOpening)]...) {
		strengths[term] |= inOpening
	}
	return strengths, len(terms)
}

// paths returns the terms of the folders and the names of files.
func (s stemmer) paths(files []string) []string { return s.terms(Entry{Files: files}.searchable()) }

// opening returns the question, or else the first sentence.
func (e Entry) opening() string {
	first := e.Text
	for _, end := range []string{". ", ".\n", "\n\n"} {
		first, _, _ = strings.Cut(first, end)
	}
	return cmp.Or(e.Question, first)
}

// searchable returns the words by which an entry is found.
func (e Entry) searchable() string {
	parts := []string{e.Question, e.Text, e.Task}
	for _, file := range e.Files {
		parts = append(parts, strings.TrimSuffix(file, path.Ext(file)))
	}
	return strings.Join(parts, " ")
}
