package dashboard

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"swarmforge/internal/text"
	"swarmforge/tools/status"
)

const (
	// From sideBySide columns on, the preview stands beside the lists, which then
	// take listsWidth.
	sideBySide = 150
	listsWidth = 84
	// mostSaid is how many lines an action's outcome may take.
	mostSaid = 4
)

// View implements tea.Model.
func (m *model) View() tea.View {
	foot, cursor := m.footer()
	height := max(m.height-1-len(foot), 0)
	var body []string
	switch {
	case m.dialog != nil && m.dialog.body != nil:
		body = m.dialog.sheet(m.width, height)
	case m.width >= sideBySide:
		body = fill(m.lists(listsWidth, height), height)
		for i, row := range fill(m.preview(m.width-listsWidth-3, height), height) {
			body[i] = fit(body[i], listsWidth) + faint.on(" │ ") + row
		}
	default:
		body = m.lists(m.width, height-height/4)
		body = append(body, m.preview(m.width, height-len(body))...)
	}
	rows := fill(slices.Concat([]string{m.header()}, fill(body, height), foot), m.height)
	for i, row := range rows {
		rows[i] = ansi.Truncate(row, m.width, "")
	}
	v := tea.NewView(strings.Join(rows, "\n"))
	if v.AltScreen = true; cursor >= 0 {
		v.Cursor = tea.NewCursor(cursor, m.height-1)
	}
	return v
}

func (m *model) header() string {
	s := m.swarm
	parts := []string{bold.on(text.Cut(text.Line(filepath.Base(s.team.Project.Root)), 20))}
	switch {
	case !s.Daemon.Running:
		parts = append(parts, alarm.on("not running"))
	case s.Daemon.Paused:
		parts = append(parts, yellow.on("paused"))
	}
	for _, a := range status.Activities {
		if n := a.Count(s.Roles); n > 0 && s.Daemon.Running {
			parts = append(parts, styleOf(a).on(fmt.Sprintf("%d %s", n, a)))
		}
	}
	used := ""
	if total := m.usage.total; m.usage.err != nil {
		used = red.on("no tokens: see sf-tokens")
	} else if total.Total() > 0 {
		used = status.Amount(total.Total()) + " tokens  " + bold.on(total.CostText())
	}
	return spread(" "+strings.Join(parts, "  "), used+" ", m.width)
}

// footer returns the last lines, and the cursor's column in them or -1.
func (m *model) footer() ([]string, int) {
	if m.dialog != nil {
		line, cursor := m.dialog.prompt(m.width)
		return []string{line}, cursor
	}
	said, tone := m.said.text, green
	if err := cmp.Or(m.said.err, m.swarm.err); err != nil {
		said, tone = err.Error(), red
	}
	var lines []string
	if said != "" {
		lines = wrap(said, m.width-1, mostSaid)
	}
	for i, line := range lines {
		lines[i] = " " + tone.on(line)
	}
	return append(lines, hints("↑↓", "move", "enter", "attach", "a", "approve", "x", "reject", "r", "reply", "s", "send", "R", "restart", "q", "quit")), -1
}

// wrap folds text into at most most lines.
func wrap(s string, width, most int) []string {
	lines := strings.Split(ansi.Wrap(text.Line(text.Cut(s, 2*max(width, 1)*most)), max(width, 1), ""), "\n")
	if len(lines) > most {
		lines = append(lines[:most-1], ansi.Truncate(lines[most-1], width-1, "")+"…")
	}
	return lines
}

// preview shows the selected attention in full, and the end of its role's pane.
func (m *model) preview(width, height int) []string {
	it := m.selected()
	var lines []string
	if it.section == attention {
		a := m.swarm.Attention[it.index]
		lines = append(lines, rule("to resolve it: "+cyan.on(text.Line(a.Command)), width))
		if ansi.StringWidth(a.String()) > min(m.width, listsWidth)-ageWidth-4 { // its row does not show it all
			lines = append(lines, wrap(a.String(), width, max(height/2, 1))...)
		}
	}
	if it.section == plans {
		return planPreview(m.swarm.plans[it.index], width, height)
	}
	if it.role == "" {
		return lines
	}
	title := bold.on(text.Line(it.role))
	if i := slices.IndexFunc(m.swarm.Roles, func(r status.Role) bool { return r.Name == it.role }); i >= 0 {
		title += " " + faint.on(text.Line(m.swarm.Roles[i].Agent+" "+m.swarm.Roles[i].Detail))
	}
	back := faint.on(" after attaching, prefix d comes back")
	if m.Inside || ansi.StringWidth(title+back)+5 > width {
		back = ""
	}
	lines = append(lines, rule(title, width-ansi.StringWidth(back))+back)
	if pane := m.picture.lines; m.picture.role == it.role {
		for _, line := range pane[max(len(pane)-max(height-len(lines), 0), 0):] {
			lines = append(lines, ansi.Truncate(line, width, ""))
		}
	}
	return lines
}
