package memory

import (
	"encoding/binary"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"swarmforge/tools/memory/table"
)

// indexFormat must change with the records, the parser or the terms.
const indexFormat = "swarm memory 4"

// The keys of an index. A word's stem is a key as it stands, and maps to postings.
const (
	idKey    = "#" // and an id: postings
	fileKey  = "/" // and a path: postings
	taskKey  = "@" // and a task's name: postings
	rowsKey  = " rows"
	idsKey   = " ids"
	textKey  = " text"  // the entries as they are written
	termsKey = " terms" // the sum of the entries' lengths
)

// A row is four numbers of four bytes that describe one entry.
const (
	textEndColumn = iota
	idEndColumn
	lengthColumn
	kindColumn
	columns
	cellSize = 4
)

// A segment is the index of a run of the store's files.
type segment struct {
	table.Table
	name            string // of the index's file
	saved           bool   // whether that file exists
	first           int    // the number of entries in earlier segments
	text, rows, ids []byte
}

// openSegment takes the files' index from dir if it is there, and builds it if not.
func openSegment(files []file, dir string) (*segment, error) {
	s := &segment{name: indexName(files)}
	if s.Table, s.saved = table.Map(filepath.Join(dir, s.name)); !s.saved {
		x := newIndexer()
		for _, f := range files {
			doc, err := f.read()
			if err != nil {
				return nil, err
			}
			x.addFile(doc)
		}
		s.Table = x.table()
	}
	s.text, s.rows, s.ids = s.Get(textKey), s.Get(rowsKey), s.Get(idsKey)
	return s, nil
}

func (s *segment) len() int { return len(s.rows) / (columns * cellSize) }

func (s *segment) terms() int { return int(binary.LittleEndian.Uint32(s.Get(termsKey))) }

// An indexer builds a segment's table.
type indexer struct {
	stems           stemmer
	records         map[string][]byte
	text, rows, ids []byte
	entries, terms  int
}

func newIndexer() *indexer { return &indexer{stems: newStemmer(), records: map[string][]byte{}} }

func (x *indexer) addFile(doc string) {
	for b := range blocks(doc) {
		kind, subject := kindUnder(b.heading)
		item := doc[b.start:b.end]
		if e := parse(item, kind); e.Text != "" {
			x.add(e, subject, item)
		}
	}
}

func (x *indexer) add(e Entry, subject, item string) {
	strengths, length := x.stems.weigh(e, subject)
	strengths[idKey+e.ID], strengths[taskKey+e.Task] = mention, mention
	for _, file := range e.Files {
		strengths[fileKey+path.Clean(file)] = mention
	}
	for key, has := range strengths {
		if !strings.Contains(key, "\x00") {
			x.records[key] = postings(x.records[key]).add(x.entries, has)
		}
	}
	x.text, x.ids = append(x.text, item...), append(x.ids, e.ID...)
	for _, cell := range [columns]int{len(x.text), len(x.ids), length, slices.Index(Kinds(), e.Kind)} {
		x.rows = binary.LittleEndian.AppendUint32(x.rows, uint32(cell))
	}
	x.entries, x.terms = x.entries+1, x.terms+length
}

func (x *indexer) table() table.Table {
	x.records[textKey], x.records[rowsKey], x.records[idsKey] = x.text, x.rows, x.ids
	x.records[termsKey] = binary.LittleEndian.AppendUint32(nil, uint32(x.terms))
	return table.New(indexFormat, x.records)
}

// A ref is an entry that has not been read yet.
type ref struct {
	*segment
	i int
}

// order is greater for a later entry.
func (r ref) order() int { return r.first + r.i }

func (r ref) cell(column int) int {
	return int(binary.LittleEndian.Uint32(r.rows[(r.i*columns+column)*cellSize:]))
}

// part returns the entry's share of all, whose ends are in a column.
func (r ref) part(all []byte, column int) string {
	start := 0
	if r.i > 0 {
		start = ref{r.segment, r.i - 1}.cell(column)
	}
	return string(all[start:r.cell(column)])
}

func (r ref) kind() Kind   { return Kinds()[r.cell(kindColumn)] }
func (r ref) id() string   { return r.part(r.ids, idEndColumn) }
func (r ref) entry() Entry { return parse(r.part(r.text, textEndColumn), r.kind()) }
