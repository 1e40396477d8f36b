package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"

	"swarmforge/internal/durable"
)

// Writer appends to a journal.
type Writer struct {
	file *os.File
	end  int64
}

// OpenWriter opens the journal for appending at end, the offset that Read
// returned. What lies beyond is a line torn by a crash, and is cut off.
func OpenWriter(path string, end int64) (*Writer, error) {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	if err := f.Truncate(end); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return &Writer{f, end}, nil
}

// Append adds all of the events or none, and returns the journal's new end.
func (w *Writer) Append(events []Event) (int64, error) {
	var lines bytes.Buffer
	enc := json.NewEncoder(&lines)
	enc.SetEscapeHTML(false)
	for _, e := range events {
		if err := enc.Encode(e); err != nil {
			return w.end, err
		}
	}
	if err := durable.Append(w.file, lines.Bytes()); err != nil {
		return w.end, errors.Join(err, w.file.Truncate(w.end))
	}
	w.end += int64(lines.Len())
	return w.end, nil
}

// Close closes the file.
func (w *Writer) Close() error { return w.file.Close() }

// Spelled returns s as the journal spells it, less the quotes.
func Spelled(s string) []byte {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(s) // a string into a buffer cannot fail
	return b.Bytes()[1 : b.Len()-2]
}
