package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"

	"swarmforge/internal/journal"
)

// blockSize is how much of the journal is searched at once.
const blockSize = 256 << 10

// sieve picks the lines of a journal that are worth decoding.
type sieve struct {
	// clue is text that such a line has; if folded, once it is in lower case.
	clue   []byte
	folded bool
}

// last returns the journal's last n events that match, oldest first, and where
// its last whole line ends. It reads backwards, and no further than it must.
func last(path string, n int, s sieve, matches func(journal.Event) bool) (events []journal.Event, end int64, err error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, 0, nil
	} else if err != nil {
		return nil, 0, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, 0, err
	}
	buf := make([]byte, blockSize)
	for at := info.Size(); at > 0 && (len(events) < n || end == 0); {
		start := max(at-int64(len(buf)), 0)
		block := buf[:at-start]
		if _, err := f.ReadAt(block, start); err != nil {
			return nil, 0, err
		}
		from, to := 0, bytes.LastIndexByte(block, '\n')+1
		if start > 0 {
			if from = bytes.IndexByte(block, '\n') + 1; from == to { // one line fills the block
				buf = make([]byte, 2*len(buf))
				continue
			}
		}
		end, at = max(end, start+int64(to)), start+int64(from)
		for _, line := range slices.Backward(s.sift(block[from:to])) {
			var e journal.Event
			if len(events) < n && json.Unmarshal(line, &e) == nil && matches(e) {
				events = append(events, e)
			}
		}
	}
	slices.Reverse(events)
	return events, end, nil
}

// sift returns those of some whole lines that have the clue.
func (s sieve) sift(lines []byte) (kept [][]byte) {
	if s.folded {
		for line := range bytes.Lines(lines) {
			if _, text, ok := bytes.Cut(line, []byte(`"text":`)); ok && bytes.Contains(bytes.ToLower(text), s.clue) {
				kept = append(kept, line)
			}
		}
		return kept
	}
	for i := bytes.Index(lines, s.clue); i >= 0 && len(lines) > 0; i = bytes.Index(lines, s.clue) {
		end := i + bytes.IndexByte(lines[i:], '\n') + 1
		kept, lines = append(kept, lines[bytes.LastIndexByte(lines[:i], '\n')+1:end]), lines[end:]
	}
	return kept
}
