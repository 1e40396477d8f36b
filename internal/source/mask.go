package source

import "strings"

// maxNesting bounds recursion. Deeper constructs are read as flat text.
const maxNesting = 32

// Masked is a source file with its prose set apart.
type Masked struct {
	// Code is as long as the source and has the same line breaks. Comments and
	// the contents of strings are spaces; quotes and embedded code remain.
	Code     string
	Comments []Comment
}

// Comment is one comment, with its delimiters. It may span lines.
type Comment struct {
	Line   int // where it starts, from 1
	Offset int
	Text   string
}

// Mask separates code from strings and comments. In an unknown language
// everything is code.
func Mask(lang Lang, src string) Masked {
	l := lexer{syntax: syntaxOf(lang), src: src, out: []byte(src), lines: lineCounter{src: src}}
	l.markStarts()
	if strings.HasPrefix(src, bom) {
		l.skip(len(bom))
	}
	if lang == PHP && strings.Contains(src, "<?") {
		l.skipPage()
	}
	l.code(0, 0)
	return Masked{Code: string(l.out), Comments: l.comments}
}

const bom = "\uFEFF"

type lexer struct {
	syntax
	src      string
	out      []byte
	at       int
	nesting  int
	starts   [256]bool // bytes at which something other than code may start
	heredocs []string  // end markers of the bodies that follow this line
	comments []Comment
	lines    lineCounter
}

func (l *lexer) markStarts() {
	starts := "\\\n/" + l.comment
	for _, q := range l.quotes {
		starts += q.open[:1]
	}
	for _, lit := range l.literals {
		starts += lit.starts
	}
	for _, c := range []byte(starts) {
		l.starts[c] = true
	}
}

// code reads to the end, or past the closer that matches an opener just read.
func (l *lexer) code(opener, closer byte) {
	for depth := 1; l.at < len(l.src); {
		c := l.src[l.at]
		if l.starts[c] && l.token(c) {
			continue
		}
		l.at++
		switch {
		case opener == 0:
		case c == opener:
			depth++
		case c == closer:
			if depth--; depth == 0 {
				return
			}
		}
	}
}

// token consumes the comment or literal that starts here, if one does.
func (l *lexer) token(c byte) bool {
	switch {
	case c == '\n':
		l.at++
		l.heredocBodies()
		return true
	case c == '\\':
		l.advance(2)
		return true
	case l.comment != "" && l.sees(l.comment):
		return l.lineComment()
	case l.blocks && l.sees("/*"):
		return l.blockComment()
	}
	for _, lit := range l.literals {
		if strings.IndexByte(lit.starts, c) >= 0 && lit.scan(l) {
			return true
		}
	}
	for _, q := range l.quotes {
		if l.sees(q.open) {
			return l.quoted(q)
		}
	}
	return false
}

func (l *lexer) quoted(q quote) bool {
	start := l.at
	l.advance(len(q.open))
	from := l.at
	for l.at < len(l.src) {
		switch c := l.src[l.at]; {
		case c == q.close[0] && l.sees(q.close):
			l.blank(from, l.at)
			l.advance(len(q.close))
			return true
		case c == '\\' && !q.raw:
			if l.sees("\\\r\n") {
				l.at++
			}
			l.advance(2)
		case c == '\n' && !q.multiline:
			l.at = start
			return false
		case q.embed != "" && l.nesting < maxNesting && l.sees(q.embed):
			l.blank(from, l.at)
			l.advance(len(q.embed))
			opener := l.src[l.at-1]
			l.nesting++
			l.code(opener, closerOf(opener))
			l.nesting--
			from = l.at
		default:
			l.at++
		}
	}
	l.blank(from, l.at)
	return true
}

func (l *lexer) lineComment() bool {
	return l.commentOf(len(strings.TrimSuffix(firstLine(l.rest()), "\r")))
}

func (l *lexer) blockComment() bool {
	rest, n := l.rest(), 2
	for depth := 1; depth > 0 && n < len(rest); n++ {
		if strings.HasPrefix(rest[n:], "*/") {
			depth--
			n++
		} else if l.nested && strings.HasPrefix(rest[n:], "/*") {
			depth++
			n++
		}
	}
	return l.commentOf(n)
}

// commentOf consumes the next n bytes as a comment.
func (l *lexer) commentOf(n int) bool {
	l.comments = append(l.comments, Comment{Line: l.lines.at(l.at), Offset: l.at, Text: l.rest()[:n]})
	l.skip(n)
	return true
}

func (l *lexer) rest() string       { return l.src[l.at:] }
func (l *lexer) sees(s string) bool { return strings.HasPrefix(l.rest(), s) }
func (l *lexer) advance(n int)      { l.at = min(l.at+n, len(l.src)) }

// previous returns the byte before this one; the file starts after a line break.
func (l *lexer) previous() byte {
	if l.at == 0 || l.src[:l.at] == bom {
		return '\n'
	}
	return l.src[l.at-1]
}

// skip blanks the next n bytes.
func (l *lexer) skip(n int) {
	l.blank(l.at, l.at+n)
	l.at += n
}

// skipTo blanks everything before the next end, and moves past that.
func (l *lexer) skipTo(end string) bool {
	body, _, _ := strings.Cut(l.rest(), end)
	l.skip(len(body))
	l.advance(len(end))
	return true
}

func (l *lexer) blank(from, to int) {
	for i := from; i < to; i++ {
		if l.out[i] != '\n' && l.out[i] != '\r' {
			l.out[i] = ' '
		}
	}
}

// lineCounter turns offsets into line numbers, cheaply if they are close.
type lineCounter struct {
	src            string
	offset, breaks int
}

func (c *lineCounter) at(offset int) int {
	if offset >= c.offset {
		c.breaks += strings.Count(c.src[c.offset:offset], "\n")
	} else {
		c.breaks -= strings.Count(c.src[offset:c.offset], "\n")
	}
	c.offset = offset
	return c.breaks + 1
}
