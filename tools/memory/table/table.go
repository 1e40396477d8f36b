// Package table is the format of derived files: a sorted map of strings that
// is searched as it lies, so that opening one costs no more than reading it.
//
// A file is a count, that many offsets and one for the end, the records (key,
// NUL, value), and a checksum of its format's name and all the rest. Numbers
// take four bytes, little-endian.
package table

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"iter"
	"maps"
	"os"
	"slices"
	"sort"
)

const word = 4

// Table is an immutable sorted map. The zero value is empty.
type Table struct {
	data   []byte
	mapped bool
}

// New builds a table. Keys must not hold a NUL. The format names what the
// records mean; change it, and files written before are no longer read.
func New(format string, records map[string][]byte) Table {
	keys := slices.Sorted(maps.Keys(records))
	head := binary.LittleEndian.AppendUint32(nil, uint32(len(keys)))
	end := (len(keys) + 2) * word
	for _, key := range keys {
		head = binary.LittleEndian.AppendUint32(head, uint32(end))
		end += len(key) + 1 + len(records[key])
	}
	data := append(make([]byte, 0, end+word), head...)
	data = binary.LittleEndian.AppendUint32(data, uint32(end))
	for _, key := range keys {
		data = append(append(append(data, key...), 0), records[key]...)
	}
	return Table{data: binary.LittleEndian.AppendUint32(data, checksum(format, data))}
}

// Load reads a table's file. If that is missing, damaged or of another format,
// it returns the empty table and false: the caller derives it again.
func Load(format, path string) (Table, bool) {
	data, err := os.ReadFile(path)
	n := len(data) - word
	if err != nil || n < 2*word || binary.LittleEndian.Uint32(data[n:]) != checksum(format, data[:n]) {
		return Table{}, false
	}
	return Table{data: data}, true
}

func checksum(format string, data []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE([]byte(format)), crc32.IEEETable, data)
}

// Bytes returns the content of the table's file.
func (t Table) Bytes() []byte { return t.data }

// Get returns the value of a key, or nil.
func (t Table) Get(key string) []byte {
	if i := t.find(key); i < t.len() {
		if k, value := t.record(i); string(k) == key {
			return value
		}
	}
	return nil
}

// Prefix yields in order the records whose keys start with prefix, which it
// removes from them.
func (t Table) Prefix(prefix string) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for i := t.find(prefix); i < t.len(); i++ {
			key, value := t.record(i)
			if rest, ok := bytes.CutPrefix(key, []byte(prefix)); !ok || !yield(string(rest), value) {
				return
			}
		}
	}
}

func (t Table) len() int {
	if t.data == nil {
		return 0
	}
	return t.number(0)
}

func (t Table) number(i int) int { return int(binary.LittleEndian.Uint32(t.data[i*word:])) }

func (t Table) record(i int) (key, value []byte) {
	key, value, _ = bytes.Cut(t.data[t.number(i+1):t.number(i+2)], []byte{0})
	return key, slices.Clip(value)
}

// find returns the position of the first key that is not less than key.
func (t Table) find(key string) int {
	return sort.Search(t.len(), func(i int) bool {
		k, _ := t.record(i)
		return string(k) >= key
	})
}
