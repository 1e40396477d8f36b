package tokens

import (
	"encoding/binary"

	"swarmforge/adapters/transcript"
)

// entry is a response in the ledger. Entries are never changed: a correction
// is the old entry again, as a reversal, and then the new one.
type entry struct {
	key          uint64
	time         int64 // in milliseconds since 1970
	conversation uint32
	model        uint32
	reversal     bool
	transcript.Tokens
	cost Money // as logged, or 0
}

// entrySize is the size of an entry on disk: nine little-endian words.
const entrySize = 9 * 8

const reversalBit = 1 << 63

func (e *entry) appendTo(b []byte) []byte {
	refs := uint64(e.conversation) | uint64(e.model)<<32
	if e.reversal {
		refs |= reversalBit
	}
	for _, word := range [...]uint64{
		e.key, refs, uint64(e.time), uint64(e.cost),
		uint64(e.Input), uint64(e.Output), uint64(e.CacheRead), uint64(e.CacheWrite), uint64(e.CacheWriteHour),
	} {
		b = binary.LittleEndian.AppendUint64(b, word)
	}
	return b
}

// stored is an entry as it is on disk.
type stored [entrySize]byte

func (s *stored) word(i int) uint64 { return binary.LittleEndian.Uint64(s[8*i:]) }

func (s *stored) key() uint64 { return s.word(0) }

func (s *stored) entry() entry {
	refs := s.word(1)
	return entry{
		key: s.key(), conversation: uint32(refs), model: uint32(refs &^ reversalBit >> 32), reversal: refs&reversalBit != 0,
		time: int64(s.word(2)), cost: Money(s.word(3)),
		Input: int64(s.word(4)), Output: int64(s.word(5)),
		CacheRead: int64(s.word(6)), CacheWrite: int64(s.word(7)), CacheWriteHour: int64(s.word(8)),
	}
}
