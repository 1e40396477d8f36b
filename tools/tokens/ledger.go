package tokens

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"swarmforge/internal/durable"
	"swarmforge/internal/lock"
)

// ledger is every response seen so far: an index, replaced whole, and a file
// of entries that only grows. Replacing the index commits the entries that it
// counts, so a reader needs no lock.
//
// Whoever holds the lock writes. Anyone else keeps new entries in memory, and
// drops them for the writer's as soon as the index changes. Nobody waits.
type ledger struct {
	dir string
	index
	// epoch changes whenever entries may have been replaced.
	epoch int

	loaded  fs.FileInfo // of the index that was read; nil if there was none
	dirty   bool        // the index differs from that one
	spilled bool        // entries were written and not committed, so others may overwrite them
	foreign bool        // the files are of another layout, and left alone
	pending []byte      // entries after those on disk

	file   *os.File
	unlock func() // nil unless this ledger may write
}

// open brings the ledger up to date with its folder, and returns notices.
func (l *ledger) open() (notices []string) {
	if l.dir == "" {
		return nil
	}
	_ = os.Mkdir(l.dir, 0o700) // if this fails, so does the lock
	if l.unlock = lock.Try(l.path("lock")); l.unlock != nil {
		l.file, _ = os.OpenFile(l.path("entries"), os.O_RDWR|os.O_CREATE, 0o600)
	}
	if l.file == nil {
		l.close()
	}
	// The index is looked at before the entries, which are written before it.
	info, _ := os.Stat(l.path("index"))
	if l.file == nil {
		l.file, _ = os.Open(l.path("entries"))
	}
	if !sameVersion(info, l.loaded) || l.spilled || !l.holds(l.Entries) {
		l.forget()
		l.loaded = info
		if err := l.load(); err != nil {
			l.index = index{}
			notices = append(notices, fmt.Sprintf("%s: %v; counting again from the logs that remain", l.dir, err))
		}
	}
	if l.foreign {
		l.close()
		notices = append(notices, l.dir+" is from another version of swarm; counting from the logs that remain, and keeping nothing")
	}
	return notices
}

func (l *ledger) load() error {
	data, err := os.ReadFile(l.path("index"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	data, ours := bytes.CutPrefix(data, []byte(header))
	if l.foreign = !ours && bytes.HasPrefix(data, []byte(magic)); l.foreign {
		return nil
	}
	// gob, since JSON would take most of the time of a repeated count.
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&l.index); err != nil {
		return fmt.Errorf("the index is damaged (%w)", err)
	}
	if !l.holds(l.Entries) {
		return errors.New("entries are missing")
	}
	return nil
}

// holds reports whether the file of entries has at least n.
func (l *ledger) holds(n int64) bool {
	info, err := l.file.Stat() // a nil file gives an error
	return n == 0 || n > 0 && err == nil && info.Size()/entrySize >= n
}

func sameVersion(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size()
}

// forget drops what is in memory, so that the next open reads the files.
func (l *ledger) forget() {
	*l = ledger{dir: l.dir, epoch: l.epoch + 1, file: l.file, unlock: l.unlock}
}

func (l *ledger) close() {
	_ = l.file.Close() // save has synced whatever matters
	if l.unlock != nil {
		l.unlock()
	}
	l.file, l.unlock = nil, nil
}

func (l *ledger) path(name string) string { return filepath.Join(l.dir, name) }

func (l *ledger) size() int64 { return l.Entries + int64(len(l.pending)/entrySize) }

// spill moves the pending entries to disk, if it can.
func (l *ledger) spill() {
	if l.unlock == nil || len(l.pending) == 0 {
		return
	}
	if _, err := l.file.WriteAt(l.pending, l.Entries*entrySize); err == nil {
		l.Entries, l.pending = l.size(), l.pending[:0]
		l.dirty, l.spilled = true, true
	}
}

// save commits what is new, if it can; if not, a later count will. It waits
// for the disk, because the logs may be gone when the ledger is next read.
func (l *ledger) save() {
	if l.spill(); l.unlock == nil || len(l.pending) > 0 || !l.dirty {
		return
	}
	l.pending = nil
	data := bytes.NewBufferString(header)
	if gob.NewEncoder(data).Encode(&l.index) == nil && l.file.Sync() == nil && durable.WriteFile(l.path("index"), data.Bytes()) == nil {
		l.loaded, _ = os.Stat(l.path("index"))
		l.dirty, l.spilled = false, false
	}
}

// each visits the entries from number from on.
func (l *ledger) each(from int64, visit func(*stored)) error {
	const perRead = 1024
	all := func(b []byte) {
		for ; len(b) > 0; b = b[entrySize:] {
			visit((*stored)(b))
		}
	}
	var buf []byte
	for from < l.Entries {
		n := min(l.Entries-from, perRead)
		if buf == nil {
			buf = make([]byte, n*entrySize)
		}
		if _, err := l.file.ReadAt(buf[:n*entrySize], from*entrySize); err != nil {
			return fmt.Errorf("read %s: %w; try again", l.path("entries"), err)
		}
		all(buf[:n*entrySize])
		from += n
	}
	all(l.pending[(from-l.Entries)*entrySize:])
	return nil
}

// live reports whether an entry counts. A damaged one may refer to nothing.
func (l *ledger) live(e *entry) bool {
	return int(e.conversation) < len(l.Conversations) && int(e.model) < len(l.Models) && !l.Conversations[e.conversation].Void
}
