package memory

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"swarmforge/internal/durable"
)

// fileSize is the size at which the writer starts another file. It bounds what
// must be indexed again after an entry is added or edited.
const fileSize = 128 << 10

// Writer changes a project's memory. Only one may be at work at a time.
type Writer struct{ Root string }

// Add stores entries and returns their ids, once they are on disk. One that is
// there already is not stored again. If any fails its Check, none is stored.
func (w Writer) Add(entries ...Entry) ([]string, error) {
	for _, e := range entries {
		if err := e.Check(); err != nil {
			return nil, err
		}
	}
	store, err := Open(w.Root)
	if err != nil {
		return nil, err
	}
	defer store.Close()
	var ids, items []string
	added := map[string]bool{}
	for _, e := range entries {
		e = e.normal()
		if ids = append(ids, e.ID); !added[e.ID] && !store.Has(e.ID) {
			items, added[e.ID] = append(items, e.markdown()), true
		}
	}
	if err := w.append(items); err != nil {
		return nil, fmt.Errorf("remember: %w", err)
	}
	return ids, w.Refresh()
}

// append adds items to the last numbered file, and to new ones as each fills.
func (w Writer) append(items []string) error {
	if len(items) == 0 {
		return nil
	}
	dir := filepath.Join(w.Root, Dir)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for n := lastNumber(dir); len(items) > 0; n++ {
		var err error
		if items, err = fill(numbered(dir, n), items); err != nil {
			return err
		}
	}
	return durable.SyncDir(dir)
}

func numbered(dir string, n int) string { return filepath.Join(dir, fmt.Sprintf("%05d.md", n)) }

// lastNumber returns that of the last numbered file, or 1 if there is none.
func lastNumber(dir string) int {
	n := 1
	if names, _ := fs.Glob(os.DirFS(dir), "[0-9][0-9][0-9][0-9][0-9].md"); len(names) > 0 { // the pattern is sound
		_, _ = fmt.Sscanf(names[len(names)-1], "%d", &n) // and admits only numbers
	}
	return n
}

// Arrival returns a test for whether the entry with an id is stored, now or once
// a Writer has added it. Unlike Open, the test does not index what has changed.
func Arrival(root, id string) (arrived func() bool, err error) {
	dir := filepath.Join(root, Dir)
	first := lastNumber(dir)
	store, err := Open(root)
	if err != nil {
		return nil, err
	}
	defer store.Close()
	had := store.Has(id)
	return func() bool {
		for n := lastNumber(dir); n >= first && !had; n-- {
			doc, _ := os.ReadFile(numbered(dir, n)) // what cannot be read has nothing
			had = bytes.Contains(doc, []byte(" id="+id+" "))
		}
		return had
	}, nil
}

// fill appends items to a file while it has room, and returns the rest.
func fill(file string, items []string) ([]string, error) {
	old, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if len(old) >= fileSize || !utf8.Valid(old) { // an editor may have saved it as UTF-16
		return items, nil
	}
	var b strings.Builder
	if len(old) > 0 && !bytes.HasSuffix(old, []byte("\n")) {
		b.WriteByte('\n')
	}
	for ; len(items) > 0 && len(old)+b.Len() <= fileSize; items = items[1:] {
		b.WriteString(items[0])
	}
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	return items, errors.Join(durable.Append(f, []byte(b.String())), f.Close())
}

// Refresh indexes the files that have changed, and removes indexes that are out
// of date. Readers are right without it, and faster with it.
func (w Writer) Refresh() error {
	store, err := Open(w.Root)
	if err != nil {
		return err
	}
	defer store.Close()
	if err := store.saveIndexes(filepath.Join(w.Root, indexDir)); err != nil {
		return fmt.Errorf("index memory: %w", err)
	}
	return nil
}

func (s *Store) saveIndexes(dir string) error {
	if s.Stale() {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	}
	current := map[string]bool{}
	for _, seg := range s.segments {
		if current[seg.name] = true; !seg.saved {
			if err := durable.WriteFile(filepath.Join(dir, seg.name), seg.Bytes()); err != nil {
				return err
			}
		}
	}
	files, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, f := range files {
		if !current[f.Name()] {
			err = errors.Join(err, os.Remove(filepath.Join(dir, f.Name())))
		}
	}
	return err
}
