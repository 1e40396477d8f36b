package tomlfile

import "fmt"

// These bound the library's time and memory, which a few megabytes of the
// shortest keys or entries would take past a gigabyte.
const (
	maxKeys    = 100_000
	maxEntries = 500_000
)

// checkCounts refuses a document with too many keys or entries of lists.
func checkCounts(src string) error {
	keys, entries, last := 0, 0, "\n"
	for token := range tokens(src) {
		switch {
		case token == "=", token == ".", token == "[" && last == "\n":
			keys++
		case token == ",", token == "[", token == "{":
			entries++
		}
		if last = token; keys > maxKeys || entries > maxEntries {
			return fmt.Errorf("more than %d keys or %d entries of lists; split the file", maxKeys, maxEntries)
		}
	}
	return nil
}

// ListsOver reports whether the arrays of a document hold more than n tables,
// however they are spelled. It checks nothing, and is far quicker than [Parse].
func ListsOver(src string, n int) bool {
	last := ""
	for token := range tokens(src) {
		if token == "{" && last != "=" || token == "[" && last == "[" {
			if n--; n < 0 {
				return true
			}
		}
		last = token
	}
	return false
}
