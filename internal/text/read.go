// Package text reads the files that people write, and keeps other people's
// words inert when they are shown.
package text

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadFile returns a text file as UTF-8 with LF line ends, whatever editor
// saved it. A file of more than limit bytes is refused unread.
func ReadFile(path string, limit int) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return Read(f, path, limit)
}

// Read is ReadFile for a stream, which errors call name.
func Read(r io.Reader, name string, limit int) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if err != nil {
		return "", err
	}
	if len(data) > limit {
		return "", fmt.Errorf("%s: larger than the limit of %d KB; shorten it", name, limit>>10)
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), err
}

// ErrGarbled is the complaint about text in which Garbled finds something.
var ErrGarbled = errors.New("a character here was lost to another encoding; save the file as UTF-8, with no \ufffd in it")

// Garbled returns the index of the first character that Read could not make out,
// or -1. Words that become commands and rules must have none.
func Garbled(s string) int { return strings.IndexAny(s, "\x00\ufffd") }
