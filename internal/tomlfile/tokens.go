package tomlfile

import (
	"iter"
	"strings"
)

// tokens yields each string, comment, word, line break and mark of a document.
// It checks nothing: a string that does not close runs to the end.
func tokens(src string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := strings.TrimLeft(src, blanks); rest != ""; {
			n := tokenSize(rest)
			if !yield(rest[:n]) {
				return
			}
			rest = strings.TrimLeft(rest[n:], blanks)
		}
	}
}

const (
	blanks = " \t\r"
	marks  = "\n.,=[]{}"
)

func tokenSize(s string) int {
	until := func(ends string) int {
		if i := strings.IndexAny(s, ends); i >= 0 {
			return max(i, 1)
		}
		return len(s)
	}
	switch s[0] {
	case '"', '\'':
		return stringSize(s)
	case '#':
		return until("\n")
	}
	return until(blanks + marks + `"'#`)
}

// stringSize returns the size of the string, of any of the four kinds, that s starts with.
func stringSize(s string) int {
	quote := s[:1]
	if len(s) >= 3 && s[1] == s[0] && s[2] == s[0] {
		quote = s[:3]
	}
	for i := len(quote); i < len(s); i++ {
		if s[i] == '\\' && s[0] == '"' {
			i++
		} else if s[i] == s[0] && strings.HasPrefix(s[i:], quote) {
			if len(quote) == 1 {
				return i + 1
			}
			return len(s) - len(strings.TrimLeft(s[i:], s[:1])) // its text may end in quotes
		}
	}
	return len(s)
}
