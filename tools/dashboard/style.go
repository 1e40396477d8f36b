package dashboard

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"swarmforge/tools/status"
)

// style is the parameters of an SGR sequence. Colours are the terminal's own
// sixteen, so they suit its theme, and nothing is told by colour alone.
type style string

const (
	bold    style = "1"
	faint   style = "2"
	reverse style = "7"
	red     style = "31"
	green   style = "32"
	yellow  style = "33"
	cyan    style = "36"
	alarm   style = "1;31"
)

func (s style) on(text string) string {
	if s == "" || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + ansi.ResetStyle
}

func styleOf(a status.Activity) style {
	switch a {
	case status.Working:
		return green
	case status.Blocked:
		return alarm
	case status.Stopped:
		return faint
	}
	return ""
}

// fit cuts or pads s to exactly width columns.
func fit(s string, width int) string {
	s = ansi.Truncate(s, max(width, 0), "…")
	return s + strings.Repeat(" ", max(width-ansi.StringWidth(s), 0))
}

// spread puts left and right at the two ends of a line.
func spread(left, right string, width int) string {
	if right == "" {
		return fit(left, width)
	}
	return fit(left, width-ansi.StringWidth(right)-1) + " " + right
}

// fill cuts or pads lines to exactly height rows.
func fill(lines []string, height int) []string {
	rows := make([]string, max(height, 0))
	copy(rows, lines)
	return rows
}

// rule draws a line across, with a title in it.
func rule(title string, width int) string {
	if title != "" {
		title = faint.on("── ") + ansi.Truncate(title, max(width-5, 0), "…") + " "
	}
	return title + faint.on(strings.Repeat("─", max(width-ansi.StringWidth(title), 0)))
}

// hints shows pairs of a key and what it does.
func hints(pairs ...string) string {
	var parts []string
	for i := 0; i < len(pairs); i += 2 {
		parts = append(parts, cyan.on(pairs[i])+" "+pairs[i+1])
	}
	return strings.Join(parts, "  ")
}
