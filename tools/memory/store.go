package memory

import (
	"fmt"
	"path/filepath"
	"slices"

	"swarmforge/tools/memory/table"
)

// Places under a project's root.
const (
	// Dir is where the daemon appends.
	Dir = ".swarmforge/memory"
	// KeptDir holds the files that the person keeps, and may commit.
	KeptDir = "swarmforge/memory"

	indexDir = ".swarmforge/memory-index"
)

// Store is the memory as it was when opened. Reading it writes nothing.
type Store struct {
	segments []*segment // later ones are newer or the person's, and win ties
	advice   table.Table
	entries  int
	terms    int // in all entries
}

// Open opens the memory of the project whose main checkout is root. A project
// without any has an empty store. The caller must Close it.
func Open(root string) (*Store, error) {
	s := &Store{}
	s.advice, _ = table.Map(filepath.Join(root, adviceFile))
	for _, dir := range []string{Dir, KeptDir} {
		if err := s.addFolder(filepath.Join(root, dir), filepath.Join(root, indexDir)); err != nil {
			s.Close()
			return nil, fmt.Errorf("read memory: %w", err)
		}
	}
	return s, nil
}

func (s *Store) addFolder(dir, indexes string) error {
	files, err := textFiles(dir)
	if err != nil {
		return err
	}
	for _, run := range runs(files) {
		seg, err := openSegment(run, indexes)
		if err != nil {
			return err
		}
		seg.first, s.segments = s.entries, append(s.segments, seg)
		s.entries, s.terms = s.entries+seg.len(), s.terms+seg.terms()
	}
	return nil
}

// Close releases the store. What it has returned stays valid.
func (s *Store) Close() {
	s.advice.Close()
	for _, seg := range s.segments {
		seg.Close()
	}
}

// Len returns the number of entries.
func (s *Store) Len() int { return s.entries }

// Stale reports whether files have changed since they were last indexed, which
// makes opening the store slow.
func (s *Store) Stale() bool {
	return slices.ContainsFunc(s.segments, func(seg *segment) bool { return !seg.saved })
}

// Has reports whether there is an entry with an id.
func (s *Store) Has(id string) bool { return s.lookup(idKey+id) != nil }

// latest returns the entry with an id. If the person keeps a copy, that is the one.
func (s *Store) latest(id string) ref {
	copies := s.lookup(idKey + id)
	return copies[len(copies)-1]
}

// Lessons returns what was learnt during the named tasks.
func (s *Store) Lessons(tasks ...string) []Entry {
	var lessons []Entry
	seen := map[string]bool{}
	for _, task := range tasks {
		for _, r := range s.lookup(taskKey + task) {
			if id := r.id(); r.kind() == Lesson && !seen[id] && s.weight(r) > 0 {
				lessons, seen[id] = append(lessons, s.latest(id).entry()), true
			}
		}
	}
	return lessons
}

func (s *Store) lookup(key string) []ref {
	var refs []ref
	for _, seg := range s.segments {
		list := postings(seg.Get(key))
		for i := range list.len() {
			entry, _ := list.at(i)
			refs = append(refs, ref{seg, entry})
		}
	}
	return refs
}
