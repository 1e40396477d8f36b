package journal

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// blockSize divides a journal into blocks. A line belongs to the one in which it begins.
const blockSize = 256 << 10

// readBlock returns the whole lines of a block, which lie in *buf, and the offset
// after them. That is 0 if there are none.
func readBlock(f *os.File, block int64, buf *[]byte) (lines []byte, end int64, err error) {
	// The byte before the block says whether a line begins with it.
	start := max(block*blockSize-1, 0)
	last := int((block+1)*blockSize - 1 - start)
	for size := last + 4096; ; size *= 2 {
		*buf = slices.Grow((*buf)[:0], size)[:size]
		n, err := f.ReadAt(*buf, start)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, 0, err
		}
		lines = (*buf)[:n]
		if i := bytes.IndexByte(lines[min(last, n):], '\n'); i >= 0 {
			lines = lines[:last+i+1]
			break
		}
		if n < size { // the last line is torn, or still being written
			lines = lines[:bytes.LastIndexByte(lines, '\n')+1]
			break
		}
	}
	end = start + int64(len(lines))
	if block > 0 {
		_, lines, _ = bytes.Cut(lines, []byte("\n"))
	}
	if len(lines) == 0 {
		return nil, 0, nil
	}
	return lines, end, nil
}

// Mark identifies the text that ends at offset. What is derived from a journal
// keeps one, so that it is not believed of another that has taken its place.
func Mark(path string, offset int64) uint64 {
	f, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer f.Close()
	return mark(f, offset)
}

func mark(f *os.File, offset int64) uint64 {
	text := make([]byte, min(max(offset, 0), 1024))
	n, _ := f.ReadAt(text, offset-int64(len(text))) // a short read differs, as it should
	return xxhash.Sum64(text[:n])
}
