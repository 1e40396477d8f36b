package claim

import (
	"path"
	"strings"
)

// meets reports whether some name matches both parts.
func (p part) meets(q part) bool {
	switch {
	case p.text == q.text:
		return true
	case !p.wild && !q.wild:
		return false
	case !p.wild:
		return q.meets(p)
	case p.text[0] != q.text[0] && !isMark(p.text[0]) && !isMark(q.text[0]):
		return false
	case !q.wild:
		ok, _ := path.Match(p.text, q.text) // a malformed pattern matches nothing
		return ok
	}
	return intersect(simplify(p.text), simplify(q.text))
}

func isMark(c byte) bool { return c == '*' || c == '?' || c == '[' || c == '\\' }

// simplify widens each class and each escaped character of a pattern to "?".
func simplify(pattern string) []rune {
	var out []rune
	inClass, escaped := false, false
	for i, c := range pattern {
		switch {
		case escaped:
			escaped = false
		case inClass:
			inClass, escaped = c != ']', c == '\\'
		case c == '\\':
			out, escaped = append(out, '?'), true
		case c == '[' && strings.Contains(pattern[i:], "]"):
			out, inClass = append(out, '?'), true
		default:
			out = append(out, c)
		}
	}
	return out
}

// intersect reports whether some name matches two patterns of letters, ? and *.
func intersect(a, b []rune) bool {
	// row[j] says whether a[:i] and b[:j] can stand for the same text.
	row := make([]bool, len(b)+1)
	for i := 0; i <= len(a); i++ {
		diagonal := false
		for j := range row {
			above := row[j]
			starA, starB := i > 0 && a[i-1] == '*', j > 0 && b[j-1] == '*'
			switch {
			case i == 0 && j == 0:
				row[j] = true
			case starA || starB:
				row[j] = above || j > 0 && row[j-1]
			default:
				row[j] = i > 0 && j > 0 && diagonal && (a[i-1] == b[j-1] || a[i-1] == '?' || b[j-1] == '?')
			}
			diagonal = above
		}
	}
	return row[len(b)]
}
