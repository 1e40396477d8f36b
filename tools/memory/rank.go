package memory

import (
	"cmp"
	"iter"
	"math"
	"path"
	"slices"
	"strings"
)

const (
	// maxQueryTerms is the number of a query's distinct terms that are searched.
	maxQueryTerms = 200

	// BM25's parameters.
	saturation   = 1.2
	lengthWeight = 0.5

	synonymWeight = 0.85
	// unseenEntries are imagined beside the real ones, so that a word is not
	// taken for common because a small store has it in every entry.
	unseenEntries = 100
)

// A clue is one thing that a query asks for, in each way an entry may have it.
type clue struct {
	term     string // a stem, or "" for a file
	rarity   float64
	variants []variant
}

// A variant is a set of postings, as a list for each segment.
type variant struct {
	term   string
	lists  [][]byte
	rarity float64
}

// A hit is an entry that has some of a query's clues.
type hit struct {
	ref
	order int
	score float64
}

// variant gathers postings from each segment and weighs them by their rarity.
func (s *Store) variant(list func(*segment) []byte) variant {
	v, n := variant{lists: make([][]byte, len(s.segments))}, 0
	for i, seg := range s.segments {
		v.lists[i] = list(seg)
		for range postings(v.lists[i]) {
			n++
		}
	}
	v.rarity = math.Log(float64(s.entries+unseenEntries) / (float64(min(n, s.entries)) + 0.5))
	return v
}

func (s *Store) termVariant(term string) variant {
	v := s.variant(func(seg *segment) []byte { return seg.Get(term) })
	v.term = term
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
			v := s.termVariant(synonym)
			v.rarity = synonymWeight * min(v.rarity, exact.rarity)
			clues[i].variants = append(clues[i].variants, v)
		}
	}
	return clues
}

// fileClue is had by the entries about a path or pattern, about a file that it
// covers, or about a folder above it.
func (s *Store) fileClue(pattern string) clue {
	pattern = strings.TrimPrefix(path.Clean(pattern), "/")
	literal := pattern
	if i := strings.IndexAny(pattern, "*?["); i >= 0 {
		literal = pattern[:i]
	}
	v := s.variant(func(seg *segment) (list []byte) {
		for dir := path.Dir(pattern); dir != "." && dir != "/"; dir = path.Dir(dir) {
			list = append(list, seg.Get(fileKey+dir)...)
		}
		for rest, more := range seg.Prefix(fileKey + literal) {
			if literal == "" {
				break // a pattern such as *.go says nothing of a subject
			}
			if rest == "" || rest[0] == '/' || literal != pattern {
				list = append(list, more...)
			}
		}
		return list
	})
	return clue{rarity: v.rarity, variants: []variant{v}}
}

// rank yields the entries that have any clue, best first, by BM25 times the
// weight that outcomes give them. Entries of no weight and copies are left out.
func (s *Store) rank(clues []clue, wanted func(Kind) bool) iter.Seq[hit] {
	hits := make([]hit, 0, s.entries) // growing it would cost more than the pages left untouched
	average, first := float64(s.terms+1)/float64(s.entries+1), 0
	var scores, gains []float64
	for n, seg := range s.segments {
		scores, gains = zeros(scores, seg.len()), zeros(gains, seg.len())
		for _, c := range clues {
			for _, v := range c.variants {
				for i, count := range postings(v.lists[n]) {
					norm := 1 - lengthWeight + lengthWeight*float64(seg.cell(i, lengthColumn))/average
					gain := v.rarity * float64(count) * (saturation + 1) / (float64(count) + saturation*norm)
					if gain > gains[i] { // only the best variant counts
						scores[i], gains[i] = scores[i]+gain-gains[i], gain
					}
				}
			}
			clear(gains)
		}
		for i, score := range scores {
			if r := (ref{seg, i}); score > 0 && wanted(r.kind()) {
				hits = append(hits, hit{r, first + i, score * s.weight(r)})
			}
		}
		first += seg.len()
	}
	return s.best(hits)
}

// best yields hits in order without sorting them all, since few are read.
func (s *Store) best(hits []hit) iter.Seq[hit] {
	return func(yield func(hit) bool) {
		for n := 0; len(hits) > 0; n++ {
			at := 0
			if n == maxCandidates {
				slices.SortFunc(hits, compareHits)
			}
			for i := 1; n < maxCandidates && i < len(hits); i++ {
				if hits[i].score >= hits[at].score && compareHits(hits[i], hits[at]) < 0 {
					at = i
				}
			}
			h := hits[at]
			hits[at], hits = hits[0], hits[1:]
			copies := s.lookup(idKey + h.id())
			if h.score > 0 && copies[len(copies)-1] == h.ref && !yield(h) {
				return
			}
		}
	}
}

func compareHits(a, b hit) int { return cmp.Or(cmp.Compare(b.score, a.score), b.order-a.order) }

func zeros(buffer []float64, n int) []float64 { return append(buffer[:0], make([]float64, n)...) }

func distinct(terms []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(terms, func(term string) bool {
		repeat := seen[term]
		seen[term] = true
		return repeat
	})
}
