// Package archive remembers the finished mail that was taken out of the
// mailboxes, so that it still counts and is still known if it is sent again.
package archive

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sort"

	"github.com/cespare/xxhash/v2"

	"swarmforge/internal/durable"
	"swarmforge/internal/project"
)

// Dir returns the folder of a project's archive, or a file in it.
func Dir(p project.Project, name ...string) string {
	return filepath.Join(append([]string{p.State("archive")}, name...)...)
}

// Summary is what the archive holds.
type Summary struct {
	// Volumes are its files of mail, oldest first.
	Volumes []string `json:"volumes"`
	// Done and Sent count its mail by role.
	Done map[string]int `json:"done"`
	Sent map[string]int `json:"sent"`
	// Clearing is set while some of that mail may still lie in the mailboxes.
	Clearing bool `json:"clearing,omitempty"`
}

// Index is one version of the archive's index: a line of JSON, the Summary, and
// then a sorted Mark for each piece of mail. Replacing it commits a volume.
type Index struct {
	Summary
	project project.Project
	file    *os.File
	marks   *io.SectionReader
}

// Mark is the hashes of the place of some mail and of its content.
type Mark [16]byte

const placeSize = 8

// Open returns a project's index, which is empty if nothing was archived.
func Open(p project.Project) (*Index, error) {
	x := &Index{project: p, Done: map[string]int{}, Sent: map[string]int{}, marks: io.NewSectionReader(bytes.NewReader(nil), 0, 0)}
	f, err := os.Open(Dir(p, "index"))
	if errors.Is(err, fs.ErrNotExist) {
		return x, nil
	} else if err != nil {
		return nil, err
	}
	head, err := bufio.NewReader(f).ReadBytes('\n')
	size, unsized := f.Seek(0, io.SeekEnd)
	if err = errors.Join(err, unsized, json.Unmarshal(head, &x.Summary)); err != nil {
		f.Close()
		return nil, fmt.Errorf("%s is damaged; move %s away, which holds only finished mail", f.Name(), Dir(p))
	}
	x.file, x.marks = f, io.NewSectionReader(f, int64(len(head)), size-int64(len(head)))
	return x, nil
}

// Close lets go of the index's file.
func (x *Index) Close() { _ = x.file.Close() } // it was only read, and may be nil

// MarkOf returns the mark of mail with this path and content.
func (x *Index) MarkOf(path string, content []byte) (m Mark) {
	if rel, err := filepath.Rel(x.project.Root, path); err == nil { // the project may move
		path = rel
	}
	binary.BigEndian.PutUint64(m[:], xxhash.Sum64String(path))
	binary.BigEndian.PutUint64(m[placeSize:], xxhash.Sum64(content))
	return m
}

// Has reports whether the archive holds the mail with this mark.
func (x *Index) Has(m Mark) bool { return x.find(m[:]) }

// Had reports whether it holds any mail that lay at path.
func (x *Index) Had(path string) bool {
	m := x.MarkOf(path, nil)
	return x.find(m[:placeSize])
}

func (x *Index) find(prefix []byte) bool {
	var m Mark
	_, found := sort.Find(int(x.marks.Size())/len(m), func(i int) int {
		if _, err := x.marks.ReadAt(m[:], int64(i*len(m))); err != nil {
			return -1
		}
		return bytes.Compare(prefix, m[:len(prefix)])
	})
	return found
}

// Replace commits an index with x's Summary, and with marks beside its own.
// x itself goes on showing the marks that it had.
func (x *Index) Replace(marks []Mark) error {
	old := make([]Mark, int(x.marks.Size())/len(Mark{}))
	if err := binary.Read(bufio.NewReader(io.NewSectionReader(x.marks, 0, x.marks.Size())), binary.BigEndian, old); err != nil {
		return err
	}
	all := append(old, marks...) //nolint:gocritic // old is not used again
	slices.SortFunc(all, func(a, b Mark) int { return bytes.Compare(a[:], b[:]) })
	data, err := json.Marshal(x.Summary)
	if err != nil {
		return err
	}
	data = append(data, '\n')
	for _, m := range all {
		data = append(data, m[:]...)
	}
	return durable.WriteFile(Dir(x.project, "index"), data)
}
