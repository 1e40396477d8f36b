package dashboard

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"swarmforge/internal/text"
)

// dialog asks the person for a line of text or for one of some keys.
type dialog struct {
	question string
	// body, if there is one, takes the place of the lists.
	body    []styledLine
	choices []choice
	submit  func(line string) tea.Cmd

	input input
	top   int
	// rows is the body as it was last wrapped, to that width.
	rows  []string
	width int
}

type choice struct {
	key, name string
	act       func() tea.Cmd
}

type styledLine struct {
	style style
	text  string
}

func plainLines(s string) []styledLine {
	var lines []styledLine
	for line := range strings.SplitSeq(strings.TrimRight(s, "\n"), "\n") {
		lines = append(lines, styledLine{text: strings.ReplaceAll(text.Plain(line), "\t", "    ")})
	}
	return lines
}

func diffLines(diff string) []styledLine {
	lines := plainLines(diff)
	for i := range lines {
		switch line := lines[i].text; {
		case strings.HasPrefix(line, "diff "), strings.HasPrefix(line, "commit "):
			lines[i].style = bold
		case strings.HasPrefix(line, "@@"):
			lines[i].style = cyan
		case strings.HasPrefix(line, "+"):
			lines[i].style = green
		case strings.HasPrefix(line, "-"):
			lines[i].style = red
		}
	}
	return lines
}

func (m *model) pressInDialog(msg tea.KeyPressMsg) tea.Cmd {
	d, key := m.dialog, msg.String()
	for _, c := range d.choices {
		if key == c.key {
			m.dialog = nil
			return c.act()
		}
	}
	screen, typing := max(m.height-4, 1), d.submit != nil
	switch line := strings.TrimSpace(d.input.String()); {
	case key == "esc", key == "ctrl+c", !typing && (key == "q" || key == "n"):
		m.dialog = nil
	case key == "enter" && typing && line != "":
		m.dialog = nil
		return d.submit(line)
	case key == "up", !typing && key == "k":
		d.top--
	case key == "down", !typing && key == "j":
		d.top++
	case key == "pgup":
		d.top -= screen
	case key == "pgdown", !typing && key == "space":
		d.top += screen
	case typing:
		d.input.press(msg)
	}
	return nil
}

// sheet shows the body. Long lines are wrapped, so that nothing is approved unseen.
func (d *dialog) sheet(width, height int) []string {
	if d.width != width {
		d.rows, d.width = nil, width
		for _, line := range d.body {
			wrapped := ansi.Hardwrap(line.text, width, true)
			if d.submit != nil { // prose
				wrapped = ansi.Wrap(line.text, width, "")
			}
			for row := range strings.SplitSeq(wrapped, "\n") {
				d.rows = append(d.rows, line.style.on(row))
			}
		}
	}
	height = max(height-1, 0)
	d.top = max(min(d.top, len(d.rows)-height), 0)
	end := min(d.top+height, len(d.rows))
	where := ""
	if len(d.rows) > height {
		where = fmt.Sprintf("lines %d–%d of %d; ↑ ↓ PgUp PgDn", d.top+1, end, len(d.rows))
	}
	return append(fill(d.rows[d.top:end], height), rule(where, width))
}

// prompt shows the question, and returns the cursor's column or -1.
func (d *dialog) prompt(width int) (string, int) {
	question := bold.on(ansi.Truncate(text.Line(d.question), width/2, "…")) + " "
	if d.submit != nil {
		used := ansi.StringWidth(question)
		line, cursor := d.input.view(width - used)
		return question + line, used + cursor
	}
	for _, c := range d.choices {
		question += " " + hints(c.key, c.name) + " "
	}
	return question + " " + hints("esc", "back"), -1
}
