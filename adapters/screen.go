package adapters

import (
	"strings"
	"unicode"

	"swarmforge/internal/tmux"
)

// Screen is what a pane shows.
type Screen = tmux.Screen

// PlainText returns the screen without colours, and without the blanks that
// end its rows and the screen itself.
func PlainText(s Screen) string { return join(parse(s.Text)) }

type cell struct {
	char rune
	dim  bool
}

// row is one line of a screen, with no trailing blanks.
type row []cell

func (r row) String() string {
	var b strings.Builder
	for _, c := range r {
		b.WriteRune(c.char)
	}
	return b.String()
}

// slice returns the cells in columns from up to to, as far as there are any.
func (r row) slice(from, to int) row {
	to = min(to, len(r))
	for to > 0 && r[to-1].char == ' ' {
		to--
	}
	return r[min(from, to):to]
}

func join(rows []row) string {
	lines := make([]string, len(rows))
	for i, r := range rows {
		lines[i] = r.String()
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

// parse splits a capture into rows. Attributes carry over from row to row.
func parse(capture string) []row {
	var rows []row
	dim := false
	for line := range strings.Lines(capture) {
		var r row
		for line != "" {
			var plain string
			plain, line, _ = strings.Cut(line, "\x1b")
			for _, char := range plain {
				if unicode.IsSpace(char) {
					r = append(r, cell{' ', dim})
				} else if !unicode.IsControl(char) {
					r = append(r, cell{char, dim})
				}
			}
			line, dim = escape(line, dim)
		}
		rows = append(rows, r.slice(0, len(r)))
	}
	return rows
}

// escape consumes what follows an ESC. tmux writes two kinds of sequence:
// attributes, and from version 3.4 hyperlinks.
func escape(s string, dim bool) (rest string, nowDim bool) {
	if strings.HasPrefix(s, "]") {
		_, rest, _ = strings.Cut(s, "\x1b\\")
		return rest, dim
	}
	s, isAttribute := strings.CutPrefix(s, "[")
	if !isAttribute {
		return s, dim
	}
	list, rest, _ := strings.Cut(s, "m")
	codes := strings.Split(list, ";")
	for i := 0; i < len(codes); i++ {
		switch codes[i] {
		case "2":
			dim = true
		case "", "0", "22":
			dim = false
		case "38", "48", "58": // a colour follows: 5;N or 2;R;G;B
			if i+1 < len(codes) && codes[i+1] == "2" {
				i += 2
			}
			i += 2
		}
	}
	return rest, dim
}
