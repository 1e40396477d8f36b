package journal

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"swarmforge/internal/durable"
)

// An index has a record for each full block of its journal: a Bloom filter of the
// block's tasks, roles and text, and the mark of the block's end. It only saves
// time. A set bit says that a term is absent, so a record that a crash has left
// as zeros rules nothing out.
type index struct {
	file   *os.File
	blocks int64 // how many it covers
	record [recordSize]byte
}

const (
	filterSize = 1 << 16 / 8
	recordSize = filterSize + 8
	// gram is how many bytes of text make a term.
	gram = 3
)

// A term is the bits of a filter that stand for one thing in a block.
type term []uint16

func nameTerm(field, name string) term {
	h := xxhash.Sum64String(field + " " + name)
	return term{uint16(h), uint16(h >> 16), uint16(h >> 32), uint16(h >> 48)}
}

func taskTerm(task string) term { return nameTerm("task", task) }
func roleTerm(role string) term { return nameTerm("role", strings.ToLower(role)) }

// textTerm has all the bits of the term of any part of text.
func textTerm(text string) (t term) {
	for text = strings.ToLower(text); len(text) >= gram; text = text[1:] {
		t = append(t, uint16(xxhash.Sum64String(text[:gram])))
	}
	return t
}

// terms returns the terms of which a block must have one, to have an event that q picks.
func (q Query) terms() []term {
	var common term
	if q.Role != "" {
		common = roleTerm(q.Role)
	}
	for _, word := range q.Words {
		common = append(common, textTerm(word)...)
	}
	if q.Tasks == nil {
		return []term{common}
	}
	terms := make([]term, len(q.Tasks))
	for i, task := range q.Tasks {
		terms[i] = append(taskTerm(task), common...)
	}
	return terms
}

// openIndex returns a journal's index. It covers nothing if it is another's, or
// if there is an error.
func openIndex(journal *os.File, flag int) (*index, error) {
	file, err := os.OpenFile(journal.Name()+".index", flag, 0o600)
	x := &index{file: file}
	if info, err := file.Stat(); err == nil {
		x.blocks = info.Size() / recordSize
	}
	if !x.load(x.blocks-1) || binary.BigEndian.Uint64(x.record[filterSize:]) != mark(journal, x.blocks*blockSize) {
		x.blocks = 0
	}
	return x, err
}

func (x *index) close() { _ = x.file.Close() } // what was written is synced

func (x *index) load(block int64) bool {
	if block < 0 || block >= x.blocks {
		return false
	}
	_, err := x.file.ReadAt(x.record[:], block*recordSize)
	return err == nil
}

// rulesOut reports whether a block is known to have none of some terms.
func (x *index) rulesOut(block int64, terms []term) bool {
	absent := func(bit uint16) bool { return x.record[bit/8]&(1<<(bit%8)) != 0 }
	return x.load(block) && !slices.ContainsFunc(terms, func(t term) bool { return !slices.ContainsFunc(t, absent) })
}

// Index extends a journal's index over the blocks that are full at end, an offset
// up to which the journal is on disk. Only the journal's writer may call it.
func Index(path string, end int64) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	x, err := openIndex(f, os.O_RDWR|os.O_CREATE|os.O_APPEND)
	if err != nil {
		return err
	}
	defer x.close()
	if err := x.file.Truncate(x.blocks * recordSize); err != nil {
		return err
	}
	var buf, records []byte
	for block := x.blocks; block < end/blockSize; block++ {
		lines, _, err := readBlock(f, block, &buf)
		if err != nil {
			return err
		}
		records = binary.BigEndian.AppendUint64(append(records, filterOf(lines)...), mark(f, (block+1)*blockSize))
	}
	return durable.Append(x.file, records)
}

func filterOf(lines []byte) []byte {
	filter := bytes.Repeat([]byte{0xff}, filterSize)
	for line := range bytes.Lines(lines) {
		var e Event
		if json.Unmarshal(line, &e) != nil {
			continue
		}
		for _, bit := range slices.Concat(taskTerm(e.Task), roleTerm(e.Role), roleTerm(e.From), textTerm(e.Text)) {
			filter[bit/8] &^= 1 << (bit % 8)
		}
	}
	return filter
}
