package memory

import (
	"encoding/binary"
	"iter"
	"sort"
)

// postings lists in order the entries that have a key. Each takes four bytes: its
// strength, and then the entry's number.
type postings []byte

const postingSize = 4

func (p postings) add(entry int, has strength) postings {
	return binary.LittleEndian.AppendUint32(p, uint32(entry)<<8|uint32(has))
}

func (p postings) len() int { return len(p) / postingSize }

func (p postings) at(i int) (entry int, has strength) {
	return int(binary.LittleEndian.Uint32(p[i*postingSize:]) >> 8), strength(p[i*postingSize])
}

// newest yields at most n entries, the last first.
func (p postings) newest(n int) iter.Seq2[int, strength] {
	return func(yield func(int, strength) bool) {
		for i := range min(n, p.len()) {
			if !yield(p.at(p.len() - 1 - i)) {
				return
			}
		}
	}
}

// strength is 0 for an entry that is not listed.
func (p postings) strength(entry int) strength {
	i, found := sort.Find(p.len(), func(i int) int {
		other, _ := p.at(i)
		return entry - other
	})
	if !found {
		return 0
	}
	_, has := p.at(i)
	return has
}
