package memory

import (
	_ "embed"
	"strings"
)

// stopWords say nothing of a subject, and are not indexed.
const stopWords = `a about also am an and any are as at be because been being but by can could d did do
does doing don for from had has have he her here his how i if in into is isn it its just ll m may me might must my of
on onto or our please re s shall she should so some something such t than that the their them then there these they
this those to us ve very via want was we were what when where whether which who whom whose why will with would you your`

// taskWords turn up in tasks on any subject, so sharing them is no sign that
// an entry bears on one.
const taskWords = `add after all allow always before bug change check code create each every feature file fix get
implement instead keep let like make more need never new no not now one only other out same set show support task
test two up update use user way without work write`

// askingWords turn up in questions on any subject.
const askingWords = `actual again another back come down even ever few give given go kind know left look many much off
over own plain put really see simple still take tell thing through turn whole`

// synonymGroups has on each line words that programmers use for one another.
//
//go:embed synonyms.txt
var synonymGroups string

// synonyms returns the other stems that may stand for each of the terms.
func (s stemmer) synonyms(terms []string) map[string][]string {
	found := map[string][]string{}
	for line := range strings.Lines(synonymGroups) {
		for _, term := range terms {
			// A stem may end otherwise than its word: copi, copy.
			if !strings.Contains(line, term[:max(len(term)-1, 1)]) {
				continue
			}
			group := s.terms(line)
			for i, stem := range group {
				if stem == term {
					found[term] = append(append(found[term], group[:i]...), group[i+1:]...)
					break
				}
			}
		}
	}
	return found
}
