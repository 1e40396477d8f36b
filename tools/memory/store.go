package memory

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"swarmforge/tools/memory/table"
)

// MaxFileSize is the size of the largest file of the store that is read.
const MaxFileSize = 64 << 20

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

// Open reads the memory of the project whose main checkout is root. A project
// without any has an empty store.
func Open(root string) (*Store, error) {
	s := &Store{}
	s.advice, _ = table.Load(adviceFormat, filepath.Join(root, adviceFile))
	for _, dir := range []string{Dir, KeptDir} {
		files, err := textFiles(filepath.Join(root, dir))
		if err != nil {
			return nil, fmt.Errorf("read memory: %w", err)
		}
		for _, file := range files {
			if err := s.read(file, filepath.Join(root, indexDir)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, fmt.Errorf("read memory: %w", err)
			}
		}
	}
	return s, nil
}

func (s *Store) read(file, indexes string) error {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	if info.Size() > MaxFileSize {
		return fmt.Errorf("%s: larger than the limit of %d MB; split it", file, MaxFileSize>>20)
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	seg, err := openSegment(file, content, indexes)
	if err != nil {
		return err
	}
	s.segments = append(s.segments, seg)
	s.entries += seg.len()
	for i := range seg.len() {
		s.terms += seg.cell(i, lengthColumn)
	}
	return nil
}

// textFiles lists the .md and .txt files at any depth in dir, but not hidden ones.
func textFiles(dir string) ([]string, error) {
	var files []string
	// The final separator lets dir itself be a link.
	err := filepath.WalkDir(dir+string(filepath.Separator), func(file string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden, ext := strings.HasPrefix(d.Name(), "."), strings.ToLower(filepath.Ext(file))
		if hidden && d.IsDir() {
			return fs.SkipDir
		}
		if !hidden && slices.Contains([]string{".md", ".markdown", ".txt"}, ext) {
			files = append(files, file)
		}
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return files, err
}

// Len returns the number of entries.
func (s *Store) Len() int { return s.entries }

// Get returns the entry with an id. If the person keeps a copy, that is the one.
func (s *Store) Get(id string) (Entry, bool) {
	refs := s.lookup(idKey + id)
	if len(refs) == 0 {
		return Entry{}, false
	}
	return refs[len(refs)-1].entry(), true
}

// Lessons returns what was learnt during the named tasks.
func (s *Store) Lessons(tasks ...string) []Entry {
	var lessons []Entry
	seen := map[string]bool{}
	for _, task := range tasks {
		for _, r := range s.lookup(taskKey + task) {
			if id := r.id(); r.kind() == Lesson && !seen[id] && s.weight(r) > 0 {
				e, _ := s.Get(id)
				lessons, seen[id] = append(lessons, e), true
			}
		}
	}
	return lessons
}

func (s *Store) lookup(key string) []ref {
	var refs []ref
	for _, seg := range s.segments {
		for i := range postings(seg.Get(key)) {
			refs = append(refs, ref{seg, i})
		}
	}
	return refs
}
