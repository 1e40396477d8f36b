package tokens

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"swarmforge/internal/durable"
	"swarmforge/internal/journal"
)

// The cache holds a work, and then a line for each stint that has ended, the
// latest first, so that a count reads no further back than it looks. It only saves
// time, so it may be missing, damaged or out of reach, as it is inside a sandbox.

// saveEvery is how many bytes of the journal a count may have to read again.
const saveEvery = 256 << 10

// catchUp reads what the journal has gained. For AllTasks it returns the stints
// in the scope, in the order in which they ended.
func (w *work) catchUp(path, cache string, s Scope) (past []stint, err error) {
	var size int64
	if info, err := os.Stat(path); err == nil {
		size = info.Size()
	}
	lines := io.NewSectionReader(nil, 0, 0)
	reload := s.Tasks == AllTasks || size-w.saved >= saveEvery || !w.isOf(path)
	if reload {
		*w = newWork()
		if f, err := os.Open(cache); err == nil {
			defer f.Close()
			lines = w.load(f, path)
		}
	}
	w.Offset, err = journal.Read(path, w.Offset, concernsWork, w.apply)
	w.Mark = journal.Mark(path, w.Offset)
	if s.Tasks == AllTasks {
		since := max(s.Since.UnixMilli(), s.TasksSince.UnixMilli())
		past = slices.DeleteFunc(append(readStints(lines, since), w.ended...), func(s stint) bool { return s.To < since })
	}
	if reload && w.Offset-w.saved >= saveEvery {
		w.save(cache, lines)
	}
	return past, err
}

func (w *work) isOf(path string) bool { return w.Offset > 0 && w.Mark == journal.Mark(path, w.Offset) }

// load takes the work in a cache if that is sound, and returns the lines after it.
func (w *work) load(f *os.File, path string) *io.SectionReader {
	stored, r := newWork(), bufio.NewReader(f)
	err := gob.NewDecoder(r).Decode(&stored)
	read, _ := f.Seek(0, io.SeekCurrent)
	size, _ := f.Seek(0, io.SeekEnd)
	if start := read - int64(r.Buffered()); err != nil || start+stored.Past != size || !stored.isOf(path) {
		return io.NewSectionReader(f, 0, 0)
	}
	*w = stored
	w.saved = w.Offset
	return io.NewSectionReader(f, size-w.Past, w.Past)
}

// save replaces the cache, whose lines were these.
func (w *work) save(cache string, lines *io.SectionReader) {
	var latest []byte
	for _, s := range slices.Backward(w.ended) {
		latest = fmt.Appendf(latest, "%d %d %s %q\n", s.To, s.From, s.Role, s.Task)
	}
	w.prune()
	w.Past, w.saved, w.ended = int64(len(latest))+lines.Size(), w.Offset, nil
	var data bytes.Buffer
	if gob.NewEncoder(&data).Encode(w) != nil {
		return
	}
	data.Grow(int(w.Past) + bytes.MinRead)
	data.Write(latest)
	if _, err := data.ReadFrom(io.NewSectionReader(lines, 0, lines.Size())); err == nil {
		_ = durable.WriteCache(cache, data.Bytes())
	}
}

// readStints returns those that ended from a time on, the latest last.
func readStints(lines io.Reader, since int64) (stints []stint) {
	for scanner := bufio.NewScanner(lines); scanner.Scan(); {
		if len(stints) == cap(stints) { // append would copy a long list many times
			stints = slices.Grow(stints, max(256, 2*len(stints)))
		}
		to, rest, _ := strings.Cut(scanner.Text(), " ")
		from, rest, _ := strings.Cut(rest, " ")
		role, task, _ := strings.Cut(rest, " ")
		s := stint{Role: role}
		if s.To, _ = strconv.ParseInt(to, 10, 64); s.To < since {
			break
		}
		s.From, _ = strconv.ParseInt(from, 10, 64)
		s.Task, _ = strconv.Unquote(task)
		stints = append(stints, s)
	}
	slices.Reverse(stints)
	return stints
}
