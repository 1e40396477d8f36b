package memory

import (
	"iter"
	"strings"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// maxWord is the length in bytes past which a run of letters is data, not a word.
const maxWord = 64

// A stemmer turns text into terms. It remembers each word's stem; that of a
// stop word is empty.
type stemmer map[string]string

func newStemmer() stemmer {
	s := stemmer{}
	for word := range strings.FieldsSeq(stopWords) {
		s[word] = ""
	}
	return s
}

// terms returns the stems of the words in text, in order and with repeats.
func (s stemmer) terms(text string) []string {
	var terms []string
	for word := range words(norm.NFC.String(text)) {
		if stem := s.stem(strings.ToLower(word)); stem != "" {
			terms = append(terms, stem)
		}
	}
	return terms
}

func (s stemmer) stem(word string) string {
	stem, ok := s[word]
	if !ok && len(word) <= maxWord {
		env := snowballstem.NewEnv(word)
		english.Stem(env)
		stem = env.Current()
		s[word] = stem
	}
	return stem
}

// words yields each run of letters and digits, and then its parts if it has
// several: parseHTTPDate, parse, HTTP, Date.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) }) {
			if !yield(run) {
				return
			}
			start, before, previous, previousAt := 0, ' ', ' ', 0
			for i, r := range run {
				cut := start
				switch {
				case unicode.IsUpper(r) && unicode.IsLower(previous), unspaced(r) || unspaced(previous):
					cut = i
				case unicode.IsLower(r) && unicode.IsUpper(previous) && unicode.IsUpper(before) && run[i:] != "s":
					cut = previousAt
				}
				if cut > start && !yield(run[start:cut]) {
					return
				}
				start, before, previous, previousAt = cut, previous, r, i
			}
			if start > 0 && !yield(run[start:]) {
				return
			}
		}
	}
}

// unspaced reports whether r is of a script that puts no spaces between words.
func unspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
