package memory

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/text/unicode/norm"

	"swarmforge/internal/text"
)

// MaxFileSize is the size of the largest file of the store that is read.
const MaxFileSize = 64 << 20

// maxRun is the most files that share an index. It bounds the work after an edit.
const maxRun = 64

// A file is one of the store's, as it was when listed.
type file struct {
	path string
	info fs.FileInfo
}

// textFiles lists the .md and .txt files at any depth in dir, but not hidden ones.
func textFiles(dir string) ([]file, error) {
	var files []file
	// The final separator lets dir itself be a link.
	err := filepath.WalkDir(dir+string(filepath.Separator), func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden, ext := strings.HasPrefix(d.Name(), "."), strings.ToLower(filepath.Ext(path))
		if hidden && d.IsDir() {
			return fs.SkipDir
		}
		if hidden || !slices.Contains([]string{".md", ".markdown", ".txt"}, ext) {
			return nil
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			files = append(files, file{path, info})
		}
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return files, err
}

// runs groups files under few indexes, most of which stay as they are when a file
// is added: the lengths are powers of two, and the last file stands alone.
func runs(files []file) [][]file {
	var all [][]file
	for len(files) > 0 {
		n := min(1<<max(bits.Len(uint(len(files)-1))-1, 0), maxRun)
		all, files = append(all, files[:n]), files[n:]
	}
	return all
}

// indexName changes whenever one of the files does, without their being read.
func indexName(files []file) string {
	stamps := []byte(indexFormat)
	for _, f := range files {
		stamps = fmt.Appendln(stamps, f.info.Name(), f.info.Size(), f.info.ModTime().UnixNano())
		if stat, ok := f.info.Sys().(*syscall.Stat_t); ok {
			stamps = fmt.Appendln(stamps, stat.Ino)
		}
	}
	return fmt.Sprintf("%.10x", sha256.Sum256(stamps))
}

// read returns the file's text, which is empty if it has just been deleted.
func (f file) read() (string, error) {
	doc, err := text.ReadFile(f.path, MaxFileSize)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case strings.Contains(doc, "\x00"):
		return "", fmt.Errorf("%s: holds NUL bytes; save it as UTF-8 text", f.path)
	}
	return norm.NFC.String(strings.ReplaceAll(doc, "\u00a0", " ")), err // pasted lists have no-break spaces
}
