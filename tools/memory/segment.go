package memory

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"iter"
	"path"
	"slices"
	"strings"

	"swarmforge/internal/text"
	"swarmforge/tools/memory/table"
)

// indexFormat must change with the records, the parser or the terms.
const indexFormat = "swarm memory 1"

// leadTerms is the number of an entry's first terms that count twice: people
// put the point first.
const leadTerms = 8

// The keys of an index. A word's stem is a key as it stands, and maps to its
// postings: for each entry that has it, the entry's number and how often.
const (
	idKey   = "#" // and an id: postings
	fileKey = "/" // and a path: postings
	taskKey = "@" // and a task's name: postings
	rowsKey = " rows"
	idsKey  = " ids"
	textKey = " text" // the file's text, if decoding changed it
)

// A row is five numbers of four bytes that describe one entry.
const (
	startColumn = iota
	endColumn
	idEndColumn
	lengthColumn
	kindColumn
	columns
	cellSize = 4
)

// A segment is one file of the store, with its index.
type segment struct {
	table.Table
	name      string // of the index's file
	saved     bool   // whether that file exists
	text      []byte
	rows, ids []byte
}

// openSegment takes a file's index from dir if it is there, and builds it if not.
func openSegment(file string, content []byte, dir string) (*segment, error) {
	s := &segment{name: fmt.Sprintf("%x-%08x", len(content), crc32.ChecksumIEEE(content))}
	if s.Table, s.saved = table.Load(indexFormat, path.Join(dir, s.name)); !s.saved {
		doc, err := text.Read(bytes.NewReader(content), file, MaxFileSize)
		if err != nil {
			return nil, err
		}
		if strings.Contains(doc, "\x00") {
			return nil, fmt.Errorf("%s: holds NUL bytes; save it as UTF-8 text", file)
		}
		records := index(doc)
		if doc != string(content) {
			records[textKey] = []byte(doc)
		}
		s.Table = table.New(indexFormat, records)
	}
	if s.text = s.Get(textKey); s.text == nil {
		s.text = content
	}
	s.rows, s.ids = s.Get(rowsKey), s.Get(idsKey)
	return s, nil
}

func index(doc string) map[string][]byte {
	records, stems, counts := map[string][]byte{}, newStemmer(), map[string]int{}
	var rows, ids []byte
	n := 0
	for b := range blocks(doc) {
		kind, subject := kindUnder(b.heading)
		e := parse(doc[b.start:b.end], kind)
		if e.Text == "" {
			continue
		}
		terms := stems.terms(e.searchable() + " " + subject)
		length := len(terms)
		terms = append(terms, terms[:min(length, leadTerms)]...)
		terms = append(terms, idKey+e.ID, taskKey+e.Task)
		for _, file := range e.Files {
			terms = append(terms, fileKey+path.Clean(file))
		}
		clear(counts)
		for _, term := range terms {
			counts[term]++
		}
		for term, count := range counts {
			if !strings.Contains(term, "\x00") {
				records[term] = append(binary.AppendUvarint(records[term], uint64(n)), byte(min(count, 255)))
			}
		}
		ids = append(ids, e.ID...)
		for _, cell := range [columns]int{b.start, b.end, len(ids), length, slices.Index(Kinds(), e.Kind)} {
			rows = binary.LittleEndian.AppendUint32(rows, uint32(cell))
		}
		n++
	}
	records[rowsKey], records[idsKey] = rows, ids
	return records
}

// searchable returns the words by which an entry is found.
func (e Entry) searchable() string {
	parts := []string{e.Question, e.Text, e.Task}
	for _, file := range e.Files {
		parts = append(parts, strings.TrimSuffix(file, path.Ext(file)))
	}
	return strings.Join(parts, " ")
}

// postings yields the entries in a key's value, each with its count.
func postings(list []byte) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for len(list) > 0 {
			i, n := binary.Uvarint(list)
			if !yield(int(i), int(list[n])) {
				return
			}
			list = list[n+1:]
		}
	}
}

func (s *segment) len() int { return len(s.rows) / (columns * cellSize) }

func (s *segment) cell(i, column int) int {
	return int(binary.LittleEndian.Uint32(s.rows[(i*columns+column)*cellSize:]))
}

// A ref is an entry that has not been read yet.
type ref struct {
	*segment
	i int
}

func (r ref) kind() Kind { return Kinds()[r.cell(r.i, kindColumn)] }

func (r ref) id() string {
	start := 0
	if r.i > 0 {
		start = r.cell(r.i-1, idEndColumn)
	}
	return string(r.ids[start:r.cell(r.i, idEndColumn)])
}

func (r ref) entry() Entry {
	return parse(string(r.text[r.cell(r.i, startColumn):r.cell(r.i, endColumn)]), r.kind())
}
