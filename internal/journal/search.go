package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// Query picks events. Its zero value picks all.
type Query struct {
	// Tasks, unless nil, has the event's task.
	Tasks []string
	// Role is the event's Role or From, in any case.
	Role string
	// Words are all in the event's text, in any case.
	Words []string
	// Where, if set, accepts the event. The index knows nothing of it.
	Where func(Event) bool
}

// Matches reports whether the query picks e.
func (q Query) Matches(e Event) bool {
	role := strings.ToLower(q.Role)
	return (q.Tasks == nil || slices.Contains(q.Tasks, e.Task)) &&
		(role == "" || strings.ToLower(e.Role) == role || strings.ToLower(e.From) == role) &&
		!slices.ContainsFunc(q.Words, func(word string) bool { return !strings.Contains(strings.ToLower(e.Text), strings.ToLower(word)) }) &&
		(q.Where == nil || q.Where(e))
}

// Last returns the last n events that a query picks, oldest first, and where the
// last whole line ends. It reads backwards, no further than it must, and passes
// over the blocks that the index rules out.
func Last(path string, n int, q Query) (events []Event, end int64, err error) {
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
	index, _ := openIndex(f, os.O_RDONLY) // without one, all is read
	defer index.close()
	wanted, promising := q.terms(), q.sieve()
	var buf []byte
	for block := info.Size() / blockSize; block >= 0 && (len(events) < n || end == 0); block-- {
		if end > 0 && index.rulesOut(block, wanted) {
			continue
		}
		lines, stop, err := readBlock(f, block, &buf)
		if err != nil {
			return nil, 0, err
		}
		end = max(end, stop)
		for _, line := range slices.Backward(slices.Collect(bytes.Lines(lines))) {
			var e Event
			if len(events) < n && promising(line) && json.Unmarshal(line, &e) == nil && q.Matches(e) {
				events = append(events, e)
			}
		}
	}
	slices.Reverse(events)
	return events, end, nil
}

// sieve returns a test that every line passes whose event the query picks, and
// that costs far less than decoding it.
func (q Query) sieve() func(line []byte) bool {
	switch {
	case q.Tasks != nil && !slices.Contains(q.Tasks, ""):
		names := map[string]bool{}
		for _, task := range q.Tasks {
			names[string(untilQuote(Spelled(task)))] = true
		}
		return func(line []byte) bool {
			_, rest, _ := bytes.Cut(line, []byte(`"task":"`))
			return names[string(untilQuote(rest))]
		}
	case len(q.Words) > 0 && q.Words[0] != "":
		clue := Spelled(strings.ToLower(q.Words[0]))
		return func(line []byte) bool {
			_, rest, _ := bytes.Cut(line, []byte(`"text":`))
			return bytes.Contains(bytes.ToLower(rest), clue)
		}
	}
	return func([]byte) bool { return true }
}

func untilQuote(b []byte) []byte {
	before, _, _ := bytes.Cut(b, []byte(`"`))
	return before
}
