package adapters

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// wrapSlack is how many columns short of its right edge an editor may wrap.
const wrapSlack = 8

// editor is the box in which a CLI takes a message.
type editor struct {
	top, bottom int   // the rows of its borders
	above       []row // the conversation
	text        []row // right of the prompt's marker
	width       int   // of that text
	atStart     bool  // the cursor is where the text begins
}

// findEditor returns the box around the cursor.
func (spec ScreenSpec) findEditor(rows []row, s Screen) (editor, bool) {
	y := s.CursorY
	if y < 0 || y >= len(rows) {
		return editor{}, false
	}
	e := editor{top: y - 1, bottom: y + 1}
	right := math.MaxInt
	if spec.Bottom != "" {
		for e.bottom < len(rows) && !spec.Bottom.matches(rows[e.bottom].String()) {
			e.bottom++
		}
		if e.bottom == len(rows) {
			return editor{}, false
		}
		border, _ := spec.Bottom.find(rows[e.bottom].String())
		right = utf8.RuneCountInString(border) // a side bar may lie beyond
	}
	for spec.Top != "" && e.top >= 0 && !spec.Top.matches(rows[e.top].slice(0, right).String()) {
		e.top--
	}

	first, last := e.top+1+spec.PadTop, e.bottom-1-spec.PadBottom
	if y < first || y > last {
		return editor{}, false
	}
	// Blanks are put back, since a marker may end in them.
	marker, marked := spec.Prompt.find(rows[first].slice(0, right).String() + "    ")
	left := utf8.RuneCountInString(marker)
	for _, r := range rows[first : last+1] {
		e.text = append(e.text, r.slice(left, right))
	}
	for _, r := range rows[:max(e.top, 0)] {
		e.above = append(e.above, r.slice(0, right))
	}
	e.width, e.atStart = min(right, s.Width)-left, y == first && s.CursorX == left
	return e, marked
}

// content returns what was typed, and whether that is certainly nothing. Blanks
// do not show, but they move the cursor.
func (spec ScreenSpec) content(e editor) (draft string, empty bool) {
	draft = rejoin(e.text, e.width)
	blank := len(e.text) == 1 && draft == ""
	if e.atStart && (blank || spec.Placeholder.matches(draft) || isGhost(slices.Concat(e.text...))) {
		return "", true
	}
	return draft, false
}

// isGhost reports whether text is a dim suggestion. Its first character may be
// drawn as the cursor instead.
func isGhost(text row) bool {
	return len(text) > 1 && !slices.ContainsFunc(text[1:], func(c cell) bool { return !c.dim && c.char != ' ' })
}

// rejoin undoes word wrapping: a row continues the one before if its first word
// would not have fitted there.
func rejoin(rows []row, width int) string {
	var b strings.Builder
	for i, r := range rows {
		if i > 0 {
			before := rows[i-1]
			word, _, _ := strings.Cut(r.String(), " ")
			switch {
			case len(before) == 0 || len(r) == 0 || len(before)+utf8.RuneCountInString(word) < width-wrapSlack:
				b.WriteByte('\n')
			case strings.Contains(before.String(), " ") || len(before) < width-wrapSlack:
				b.WriteByte(' ')
			} // else one long word was cut
		}
		b.WriteString(r.String())
	}
	return strings.TrimSpace(b.String())
}
