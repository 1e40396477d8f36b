package memory

import (
	"cmp"
	"slices"
)

const (
	// BM25's parameters.
	saturation   = 1.2
	lengthWeight = 0.6
	// openingGain is added for a term of an entry's first sentence, or of its files.
	openingGain = 1.0
)

// spare is the number of entries, beyond those asked for, that are scored in full.
const spare = 50

// A search says what to rank, and how much work that may take.
type search struct {
	clues  []clue
	wanted func(Kind) bool
	limit  int
	// effort is the most postings that are read to find candidates. The rarest
	// clues and the newest entries come first.
	effort int
}

// A hit is an entry that has some of a search's clues.
type hit struct {
	ref
	score float64
}

// rank returns the best entries, by BM25 times the weight that outcomes give
// them. Entries of no weight and copies are left out.
func (s *Store) rank(q search) []hit {
	hits := s.candidates(q)
	for i, h := range hits {
		hits[i].score = s.score(h.ref, q.clues) * s.weight(h.ref)
	}
	slices.SortFunc(hits, compareHits)
	var best []hit
	for _, h := range hits {
		if len(best) < q.limit && h.score > 0 && s.latest(h.id()) == h.ref {
			best = append(best, h)
		}
	}
	return best
}

// candidates returns the entries that a rough score puts first.
func (s *Store) candidates(q search) []hit {
	var variants []variant
	for _, c := range q.clues {
		variants = append(variants, c.variants...)
	}
	slices.SortStableFunc(variants, func(a, b variant) int { return a.entries - b.entries })
	var hits []hit
	places := map[int]int{}
	for k, v := range variants {
		allowance := q.effort / (len(variants) - k)
		q.effort -= min(allowance, v.entries)
		for n, list := range slices.Backward(v.lists) {
			for i, has := range list.newest(allowance) {
				r := ref{s.segments[n], i}
				at, ok := places[r.order()]
				if !ok {
					at, places[r.order()], hits = len(hits), len(hits), append(hits, hit{ref: r})
				}
				hits[at].score += v.rarity * s.gain(r, has)
			}
			allowance -= list.len()
		}
	}
	hits = slices.DeleteFunc(hits, func(h hit) bool { return !q.wanted(h.kind()) })
	slices.SortFunc(hits, compareHits)
	return hits[:min(len(hits), q.limit+spare)]
}

// score counts only the best variant of each clue.
func (s *Store) score(r ref, clues []clue) float64 {
	n, total := slices.Index(s.segments, r.segment), 0.0
	for _, c := range clues {
		best := 0.0
		for _, v := range c.variants {
			best = max(best, v.rarity*s.gain(r, v.lists[n].strength(r.i)))
		}
		total += best
	}
	return total
}

// gain is the factor for how much an entry has a term.
func (s *Store) gain(r ref, has strength) float64 {
	norm := 1 - lengthWeight + lengthWeight*s.relativeLength(r)
	gain := has.uses() * (saturation + 1) / (has.uses() + saturation*norm)
	if has&inOpening != 0 {
		gain += openingGain
	}
	return gain
}

// relativeLength is 1 for an entry of average length.
func (s *Store) relativeLength(r ref) float64 {
	return float64(r.cell(lengthColumn)) * float64(s.entries+1) / float64(s.terms+1)
}

func compareHits(a, b hit) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return b.order() - a.order()
}
