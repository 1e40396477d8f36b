package memory

import "slices"

const (
	// spellingWeight is the worth of another spelling of a word, against the word.
	spellingWeight = 0.5
	// lightWeight is the worth of a word that any query may hold, however rare in the store.
	lightWeight = 0.75
	// minAbbreviation is the fewest bytes that may stand for a longer word.
	minAbbreviation = 3
	// maxCompletions is the most longer words that are tried for one.
	maxCompletions = 16
)

// looseClues is wordClues for a search that somebody asked for, in which a near
// miss does no harm. A word is also found cut short and at greater length:
// hexadecimal as hex, and cos as cosine.
func (s *Store) looseClues(stems stemmer, words string) []clue {
	clues, light := s.wordClues(stems, words), stems.terms(taskWords+" "+askingWords)
	for i := range clues {
		c := &clues[i]
		for _, term := range slices.Concat(abbreviations(c.term), s.completions(c.term)) {
			c.admit(s.termVariant(term), spellingWeight)
		}
		if slices.Contains(light, c.term) {
			for k := range c.variants {
				c.variants[k].rarity *= lightWeight
			}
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
