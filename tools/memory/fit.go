package memory

import "slices"

// What is added to a score: for each clue that an entry has, and if the clues
// account for all of its text, or for all of its files' paths.
const clueGain, textGain, filesGain = 2.5, 10, 7

// fitLead is the position at which a term of the text counts half.
const fitLead = 3

// A fit measures entries against one query.
type fit struct {
	*Store
	asked map[string]bool
	// rarities are those looked up so far, since hits share most of their terms.
	rarities map[string]float64
}

// refit orders hits by their scores and by how closely they fit the clues. BM25
// asks only how much of a query an entry has, so it cannot tell an entry on just
// that subject from one on a wider or a narrower one.
func (s *Store) refit(hits []hit, stems stemmer, clues []clue) {
	f := fit{Store: s, asked: map[string]bool{}, rarities: map[string]float64{}}
	for _, c := range clues {
		for _, v := range c.variants {
			f.asked[v.term] = true
		}
	}
	for i, h := range hits {
		e := h.entry()
		gain := textGain*f.accountedFor(stems.terms(e.Question+" "+e.Text), fitLead) + filesGain*f.accountedFor(stems.paths(e.Files), maxQueryTerms)
		for k := range clues {
			if s.score(h.ref, clues[k:k+1]) > 0 {
				gain += clueGain
			}
		}
		hits[i].score += gain * s.weight(h.ref)
	}
	slices.SortFunc(hits, compareHits)
}

// accountedFor returns the share of terms that were asked for, weighed by
// rarity and by position. The one at lead counts half.
func (f fit) accountedFor(terms []string, lead float64) float64 {
	var some, all float64
	for i, term := range terms[:min(len(terms), maxQueryTerms)] {
		if slices.Contains(terms[:i], term) {
			continue
		}
		if _, known := f.rarities[term]; !known {
			f.rarities[term] = f.termVariant(term).rarity
		}
		worth := f.rarities[term] * lead / (lead + float64(i))
		if all += worth; f.asked[term] {
			some += worth
		}
	}
	return some / max(all, 1)
}
