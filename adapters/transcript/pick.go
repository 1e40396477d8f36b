package transcript

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"
)

// A picker takes the values at a fixed set of paths from a line of JSON, in
// one pass that allocates nothing. A general parser would spend its time on
// the bulk of a log, which is text that nobody here needs.
//
// It checks the structure of the objects that it enters, and of the rest only
// that strings and brackets close.
type picker struct {
	root  node
	slots int
	// kinds, if not nil, are the values of a line's kindKey that matter. Any
	// other line is dropped as soon as it shows its kind.
	kinds []string
}

// kindKey is where every CLI so far says what a line is.
const kindKey = "type"

// slot is where a picker puts the value of one path. Slot 0 stays empty.
type slot int

type node struct {
	key      string
	slot     slot
	children []*node
}

// add registers a path of keys joined by dots. The empty path never matches.
func (p *picker) add(path string) slot {
	if path == "" {
		return 0
	}
	n := &p.root
	for key := range strings.SplitSeq(path, ".") {
		next := n.child([]byte(key))
		if next == nil {
			p.slots++
			next = &node{key: key, slot: slot(p.slots)}
			n.children = append(n.children, next)
		}
		n = next
	}
	return n.slot
}

func (n *node) child(key []byte) *node {
	for _, c := range n.children {
		if c.key == string(key) {
			return c
		}
	}
	return nil
}

// Positions that mean the scan is over.
const (
	malformed = -1
	dropped   = -2
)

// pick fills values with the raw JSON at each path. It returns the end of the
// line's object, or malformed, or, if it may drop lines, dropped.
func (p *picker) pick(line []byte, values [][]byte, mayDrop bool) int {
	clear(values)
	var kinds []string
	if mayDrop {
		kinds = p.kinds
	}
	i := skipSpace(line, 0)
	if i == len(line) || line[i] != '{' {
		return malformed
	}
	return p.root.object(line, i, values, kinds)
}

// object scans the object that opens at b[i], and returns its end.
func (n *node) object(b []byte, i int, values [][]byte, kinds []string) int {
	if i = skipSpace(b, i+1); i < len(b) && b[i] == '}' {
		return i + 1
	}
	for i < len(b) && b[i] == '"' {
		end := skipString(b, i)
		if end < 0 {
			return end
		}
		child := n.child(b[i+1 : end-1])
		if i = skipSpace(b, end); i == len(b) || b[i] != ':' {
			return malformed
		}
		if i = skipSpace(b, i+1); i == len(b) {
			return malformed
		}
		switch {
		case b[i] == '"':
			end = skipString(b, i)
		case b[i] == '{' && child != nil && child.children != nil:
			end = child.object(b, i, values, nil)
		default:
			end = skipValue(b, i)
		}
		if end < 0 {
			return end
		}
		if child != nil {
			values[child.slot] = b[i:end]
			if kinds != nil && child.key == kindKey && !isOneOf(b[i:end], kinds) {
				return dropped
			}
		}
		if i = skipSpace(b, end); i < len(b) && b[i] == '}' {
			return i + 1
		} else if i == len(b) || b[i] != ',' {
			return malformed
		}
		i = skipSpace(b, i+1)
	}
	return malformed
}

func isOneOf(raw []byte, words []string) bool {
	for _, w := range words {
		if is(raw, w) {
			return true
		}
	}
	return false
}

// is reports whether raw JSON is word, as a string or as a literal.
func is(raw []byte, word string) bool { return string(bare(raw)) == word }

// bare strips the quotes from a raw string, and leaves its escapes.
func bare(raw []byte) []byte {
	if len(raw) >= 2 && raw[0] == '"' {
		return raw[1 : len(raw)-1]
	}
	return raw
}

func skipSpace(b []byte, i int) int {
	for i < len(b) && b[i] <= ' ' {
		i++
	}
	return i
}

// skipString returns the end of the string that opens at b[i].
func skipString(b []byte, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for i++; ; i++ {
		// Most strings are short, and for those a call to IndexByte costs
		// more than looking for the quote in a word or two.
		found := false
		for stop := min(i+24, len(b)-7); i < stop; i += 8 {
			x := binary.LittleEndian.Uint64(b[i:]) ^ (ones * '"')
			if zeros := (x - ones) &^ x & highs; zeros != 0 {
				i, found = i+bits.TrailingZeros64(zeros)/8, true
				break
			}
		}
		if !found {
			n := bytes.IndexByte(b[i:], '"')
			if n < 0 {
				return malformed
			}
			i += n
		}
		slashes := 0
		for b[i-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return i + 1
		}
	}
}

// skipValue returns the end of the array, object or literal at b[i].
func skipValue(b []byte, i int) int {
	if b[i] != '{' && b[i] != '[' {
		for i < len(b) && b[i] != ',' && b[i] != '}' && b[i] > ' ' {
			i++
		}
		return i
	}
	for depth := 0; i < len(b); {
		switch b[i] {
		case '"':
			if i = skipString(b, i); i < 0 {
				return i
			}
			continue
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
		i++
	}
	return malformed
}
