package memory

import "slices"

// What is added to a score: for each clue that an entry has, and if the clues
// account for all of its text, or for all of its files' paths.
const clueGain, textGain, filesGain = 2.5, 10, 7

// fitLead is the position at which a term of the text counts half.
const fitLead = 3

// refit orders hits by their scores and by how closely they fit the clues. BM25
// asks only how much of a query an entry has, so it cannot tell an entry on just
// that subject from one on a wider or a narrower one.
func (s *Store) refit(hits []hit, stems stemmer, clues []clue) {
	asked := map[string]bool{}
	for _, c := range clues {
		for _, v := range c.variants {
			asked[v.term] = true
		}
	}
	for i, h := range hits {
		e := h.entry()
		text, files := stems.terms(e.Question+" "+e.Text), stems.terms(Entry{Files: e.Files}.searchable())
		gain := textGain*s.accountedFor(text, asked, fitLead) + filesGain*s.accountedFor(files, asked, maxQueryTerms)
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
func (s *Store) accountedFor(terms []string, asked map[string]bool, lead float64) float64 {
	var some, all float64
	for i, term := range terms[:min(len(terms), maxQueryTerms)] {
		if slices.Contains(terms[:i], term) {
			continue
		}
		worth := s.termVariant(term).rarity * lead / (lead + float64(i))
		if all += worth; asked[term] {
			some += worth
		}
	}
	return some / max(all, 1)
}
