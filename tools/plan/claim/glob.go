package claim

import (
	"path"
	"strings"
)

const wildcards = `*?[\`

// part is what a rule has between two slashes.
type part struct {
	text           string
	wild, anyDepth bool
	// head and tail are how each name that it matches starts and ends.
	head, tail string
}

func newLiteral(name string) part { return part{text: name, head: name, tail: name} }

func newPart(text string) part {
	p := newLiteral(text)
	p.anyDepth = text == anyDepth
	if first := strings.IndexAny(text, wildcards); first >= 0 {
		p.wild, p.head, p.tail = true, text[:first], text[strings.LastIndexAny(text, `*?[]\`)+1:]
	}
	return p
}

// meets reports whether some name matches both parts.
func (p *part) meets(q *part) bool {
	switch {
	case !p.wild && !q.wild:
		return p.text == q.text
	case !strings.HasSuffix(p.tail, q.tail) && !strings.HasSuffix(q.tail, p.tail),
		!strings.HasPrefix(p.head, q.head) && !strings.HasPrefix(q.head, p.head):
		return false
	case p.wild && q.wild:
		return p.text == q.text || intersect(simplify(p.text), simplify(q.text))
	case q.wild:
		p, q = q, p
	}
	ok, _ := path.Match(p.text, q.text) // a malformed pattern matches nothing
	return ok
}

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
