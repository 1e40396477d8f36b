package table

import (
	"os"
	"syscall"
)

// Map is Load at a cost that does not grow with the table: only the pages that
// are used are read. It does not verify the checksum, so the file must have been
// written durably and its name must say what format it has. The table and all
// that it returned are invalid after Close.
func Map(path string) (Table, bool) {
	f, err := os.Open(path)
	if err != nil {
		return Table{}, false
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil || info.Size() < 3*word {
		return Table{}, false
	}
	data, err := syscall.Mmap(int(f.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_PRIVATE)
	if err != nil {
		return Table{}, false
	}
	t := Table{data: data, mapped: true}
	if n := t.len(); (n+3)*word > len(data) || t.number(n+1) != len(data)-word {
		t.Close()
		return Table{}, false
	}
	return t, true
}

// Close releases a table that Map returned. It does nothing to any other.
func (t Table) Close() {
	if t.mapped {
		_ = syscall.Munmap(t.data) // fails only if it is closed already
	}
}
