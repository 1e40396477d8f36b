package codemap

import (
	"encoding/binary"
	"slices"
	"strconv"
	"unsafe"

	"swarmforge/tools/memory/table"
)

const (
	cacheName = "swarm-map"
	// cacheFormat must change with the records, and with what source.Outline finds.
	cacheFormat = "swarm map 2"

	headKey   = "head"
	fileKey   = "file "
	commitKey = "commit "
)

func (m *Map) encode() table.Table {
	records := make(map[string][]byte, len(m.files)+len(m.history)+1)
	records[headKey] = []byte(m.commit)
	for commit, paths := range m.history {
		records[commitKey+commit] = []byte(join(paths))
	}
	for _, f := range m.files {
		records[fileKey+f.path] = pack(f.blob, strconv.Itoa(f.complexity), strconv.FormatBool(f.working), f.imports, f.symbols, f.uses)
	}
	return table.New(cacheFormat, records)
}

func decode(t table.Table) *Map {
	m := &Map{commit: string(t.Get(headKey)), history: map[string][]string{}}
	for commit, paths := range t.Prefix(commitKey) {
		m.history[commit] = slices.Collect(split(string(paths)))
	}
	for path, record := range t.Prefix(fileKey) {
		f := &file{path: path}
		var complexity, working string
		unpack(record, &f.blob, &complexity, &working, &f.imports, &f.symbols, &f.uses)
		f.complexity, _ = strconv.Atoi(complexity)
		f.working = working == "true"
		m.files = append(m.files, f)
	}
	return m
}

// pack writes each field after its length.
func pack(fields ...string) []byte {
	size := 0
	for _, field := range fields {
		size += binary.MaxVarintLen32 + len(field)
	}
	record := make([]byte, 0, size)
	for _, field := range fields {
		record = append(binary.AppendUvarint(record, uint64(len(field))), field...)
	}
	return record
}

// unpack does not copy, since a table never changes and a view reads little of it.
func unpack(record []byte, fields ...*string) {
	all, at := unsafe.String(unsafe.SliceData(record), len(record)), 0
	for _, field := range fields {
		length, n := binary.Uvarint(record[at:])
		*field = all[at+n : at+n+int(length)]
		at += n + int(length)
	}
}
