package change

import (
	"slices"
	"sort"
	"strings"
)

// align returns, for each line of after, the index of the same line in before,
// or -1. Indentation does not count. It is a patience diff: lines that occur
// once on each side anchor the rest.
func align(before, after []string) []int {
	a := aligner{old: trimmed(before), new: trimmed(after), match: slices.Repeat([]int{-1}, len(after))}
	a.pair(0, len(before), 0, len(after), maxDepth)
	return a.match
}

// maxDepth keeps align near linear on any input.
const maxDepth = 16

type aligner struct {
	old, new []string
	match    []int
}

type anchor struct{ old, new int }

func (a *aligner) pair(o, oEnd, n, nEnd, depth int) {
	for ; o < oEnd && n < nEnd && a.old[o] == a.new[n]; o, n = o+1, n+1 {
		a.match[n] = o
	}
	if o == oEnd || n == nEnd || depth == 0 {
		return
	}
	anchors, _ := a.anchors(o, oEnd, n, nEnd)
	if len(anchors) == 0 {
		for ; o < oEnd && n < nEnd && a.old[oEnd-1] == a.new[nEnd-1]; oEnd, nEnd = oEnd-1, nEnd-1 {
			a.match[nEnd-1] = oEnd - 1
		}
		if _, anchors = a.anchors(o, oEnd, n, nEnd); len(anchors) == 0 {
			return
		}
	}
	for _, at := range ascending(anchors) {
		a.pair(o, at.old, n, at.new, depth-1)
		a.match[at.new] = at.old
		o, n = at.old+1, at.new+1
	}
	a.pair(o, oEnd, n, nEnd, depth-1)
}

// anchors pairs the lines that occur once on each side, and all equal lines in
// the order of their occurrence.
func (a *aligner) anchors(o, oEnd, n, nEnd int) (unique, all []anchor) {
	places := map[string][]int{}
	for i := o; i < oEnd; i++ {
		places[a.old[i]] = append(places[a.old[i]], i)
	}
	counts := map[string]int{}
	for _, line := range a.new[n:nEnd] {
		counts[line]++
	}
	for i := n; i < nEnd; i++ {
		if line := a.new[i]; len(places[line]) > 0 {
			at := anchor{places[line][0], i}
			if len(places[line]) == 1 && counts[line] == 1 {
				unique = append(unique, at)
			}
			all, places[line] = append(all, at), places[line][1:]
		}
	}
	return unique, all
}

// ascending returns the longest subsequence whose old indexes rise.
func ascending(anchors []anchor) []anchor {
	var tails []int
	previous := make([]int, len(anchors))
	for i, at := range anchors {
		k := sort.Search(len(tails), func(k int) bool { return anchors[tails[k]].old >= at.old })
		if k > 0 {
			previous[i] = tails[k-1]
		}
		if k == len(tails) {
			tails = append(tails, i)
		}
		tails[k] = i
	}
	longest := make([]anchor, len(tails))
	for k, i := len(tails)-1, tails[len(tails)-1]; k >= 0; k, i = k-1, previous[i] {
		longest[k] = anchors[i]
	}
	return longest
}

func trimmed(lines []string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = strings.TrimSpace(line)
	}
	return out
}
