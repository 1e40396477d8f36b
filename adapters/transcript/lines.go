package transcript

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"sync"

	"github.com/cespare/xxhash/v2"
)

// MaxLine is the longest line of a log that is read. A response is well under
// a megabyte; longer lines hold pictures and the output of tools.
const MaxLine = 16 << 20

const (
	chunkSize = 128 << 10 // small enough to stay in the processor's cache
	sealSize  = 2 << 10
)

var chunks = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// eachLine calls visit for each line of r, whose first byte is at offset at,
// until visit returns false. A line longer than MaxLine is visited by its
// start alone, with whole unset. It returns the offset of the first line that
// visit has not accepted, which may be one that is still being written.
func eachLine(r io.Reader, at int64, visit func(line []byte, at int64, whole bool) bool) (int64, error) {
	chunk := chunks.Get().(*[chunkSize]byte)
	defer chunks.Put(chunk)
	buf := chunk[:]
	var filled int
	var start []byte // of an overlong line
	var cut int64    // how much of that line is no longer in buf
	for {
		n, err := r.Read(buf[filled:])
		rest, searched := buf[:filled+n], filled
		for {
			i := bytes.IndexByte(rest[searched:], '\n')
			if i < 0 {
				break
			}
			line := rest[:searched+i]
			size := cut + int64(len(line)) + 1
			rest, searched = rest[len(line)+1:], 0
			if cut > 0 {
				line = start
			} else if at == 0 {
				line = bytes.TrimPrefix(line, []byte("\ufeff"))
			}
			if !visit(line, at, cut == 0) {
				return at, nil
			}
			at, cut = at+size, 0
		}
		if errors.Is(err, io.EOF) {
			// An object that closes is complete, with or without a line end.
			if cut == 0 && bytes.HasPrefix(rest, []byte("{")) && json.Valid(rest) && visit(rest, at, true) {
				at += int64(len(rest))
			}
			return at, nil
		} else if err != nil {
			return at, err
		}
		switch {
		case len(rest) > MaxLine || cut > 0:
			if cut == 0 {
				start = bytes.Clone(rest[:chunkSize])
			}
			cut, rest = cut+int64(len(rest)), nil
		case len(rest) == len(buf):
			buf = make([]byte, min(4*len(buf), MaxLine+1))
		}
		filled = copy(buf, rest)
	}
}

// seal hashes the bytes before offset, to tell later whether the file has
// only grown. It returns 0 if they are not there.
func seal(f *os.File, offset int64) uint64 {
	var buf [sealSize]byte
	tail := buf[:min(offset, sealSize)]
	if _, err := f.ReadAt(tail, offset-int64(len(tail))); err != nil {
		return 0
	}
	return xxhash.Sum64(tail)
}
