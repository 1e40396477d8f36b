package memory

import (
	"slices"
	"strings"
)

const (
	// spellingWeight is the worth of another spelling of a word, against the word.
	spellingWeight = 0.5
	// minAbbreviation is the fewest bytes that may stand for a longer word.
	minAbbreviation = 3
	// maxCompletions is the most longer words that are tried for one.
	maxCompletions = 16
)

// looseClues is wordClues for a search that somebody asked for, in which a near
// miss does no harm. A word is also found cut short, at greater length, and
// joined to its neighbour: hexadecimal as hex, cos as cosine, user name as username.
func (s *Store) looseClues(stems stemmer, words string) []clue {
	clues, joined := s.wordClues(stems, words), stems.compounds(words[:min(len(words), MaxText)])
	for i := range clues {
		c := &clues[i]
		for _, term := range distinct(slices.Concat(abbreviations(c.term), s.completions(c.term), joined[c.term])) {
			c.admit(s.termVariant(term), spellingWeight)
		}
	}
	return clues
}

func abbreviations(term string) (shorter []string) {
	for end := range term {
		if end >= minAbbreviation {
			shorter = append(shorter, term[:end])
		}
	}
	return shorter
}

// completions returns terms of the store that begin with term.
func (s *Store) completions(term string) (longer []string) {
	if len(term) < minAbbreviation {
		return nil
	}
	for _, seg := range s.segments {
		for rest := range seg.Prefix(term) {
			if len(longer) == maxCompletions {
				return longer
			}
			if rest != "" && !slices.Contains(longer, term+rest) {
				longer = append(longer, term+rest)
			}
		}
	}
	return longer
}

// compounds returns, by a word's stem, those of the word joined to each neighbour.
func (s stemmer) compounds(text string) map[string][]string {
	found, previous := map[string][]string{}, ""
	for word := range words(strings.ToLower(text)) {
		if s.stem(word) == "" {
			continue
		}
		if both := s.stem(previous + word); previous != "" && both != "" {
			for _, part := range []string{s.stem(previous), s.stem(word)} {
				found[part] = append(found[part], both)
			}
		}
		previous = word
	}
	return found
}
