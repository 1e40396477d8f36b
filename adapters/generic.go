package adapters

import "strings"

// What any program's questions look like. A menu may have its cursor anywhere,
// so it is looked for further up than a question is.
const (
	questionRows, menuRows = 3, 10

	askedAtCursor Pattern = `(?i)^\W*\? |\?\W*$|\b(password|passphrase|passcode|pin|token|choice|select|choose)\b.*:$|\w{3}.*\[[^]]*\] ?:$`
	askedNearby   Pattern = `(?i)\by(es)? ?[/,|] ?no?\b|\(y\)es|\[y\]es|\b(press|hit) (enter|return|any key)\b|\b(are you sure|allow once)\b|--more--|^\(END\)`
	// answered takes in all up to the last yes-or-no question that has its answer.
	answered   Pattern = `(?i)\A(?s:.*)\by(es)? ?[/,|] ?no?[\])?:> ]+(y|yes|n|no)\n`
	menuNearby Pattern = `(?i)^[\s│┃]*[❯›>●→▶*] +\(?\d+[.)] |\benter (to )?(select|confirm|accept|continue)\b|↑/?↓|\barrow keys\b|` +
		`\b(do you (want|trust|wish)|would you like|allow|approve)\b.*\?\W*\n+\W*(\d[.)]|yes\b|no\b)`
)

// CursorLine returns the plain text of the cursor's line. Rows that reach the
// pane's edge are taken to continue on the next.
func CursorLine(s Screen) string {
	rows := parse(s.Text)
	if s.CursorY < 0 || s.CursorY >= len(rows) {
		return ""
	}
	// A capture drops a blank in the last column.
	continues := func(y int) bool { return s.Width > 1 && len(rows[y]) >= s.Width-1 && !isRule(rows[y]) }
	y := s.CursorY
	for y > 0 && continues(y-1) {
		y--
	}
	var line strings.Builder
	for ; y < len(rows)-1 && continues(y); y++ {
		line.WriteString(rows[y].String() + strings.Repeat(" ", max(s.Width-len(rows[y]), 0)))
	}
	return strings.TrimRight(line.String()+rows[y].String(), " ")
}

// isRule reports whether a row is part of a drawn frame, which fills the pane's
// width without being wrapped.
func isRule(r row) bool {
	return len(r) > 0 && unframe(r[len(r)-1:].String()) == ""
}

// ShowsQuestion reports whether the area near the cursor looks like a question,
// a menu or a password prompt, whatever the program.
func ShowsQuestion(s Screen) bool {
	rows := parse(s.Text)
	near := func(count int) string {
		y := min(max(s.CursorY, 0), len(rows))
		for ; y > 0 && count > 0; y-- {
			if len(rows[y-1]) > 0 {
				count--
			}
		}
		shown := join(rows[y:])
		past, _ := answered.find(shown)
		return shown[len(past):]
	}
	return askedAtCursor.matches(CursorLine(s)) || askedNearby.matches(near(questionRows)) || menuNearby.matches(near(menuRows))
}
