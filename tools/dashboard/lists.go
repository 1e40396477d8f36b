package dashboard

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"swarmforge/adapters"
	"swarmforge/handoff"
	"swarmforge/internal/text"
	"swarmforge/tools/status"
	"swarmforge/tools/tokens"
)

// Widths of columns.
const (
	ageWidth     = 6
	mostName     = 20
	stateWidth   = len("rate-limited")
	stageWidth   = len("working")
	usageColumns = "%7s %8s"
)

// list is a section, ready to be drawn row by row.
type list struct {
	head   string
	length int
	row    func(i int) string
}

// lists draws the sections in at most height rows.
func (m *model) lists(width, height int) []string {
	all := [sections]list{m.attentionList(width - 2), m.roleList(), m.planList(), m.taskList(width - 2)}
	var lengths [sections]int
	for s, l := range all {
		lengths[s] = l.length
	}
	var lines []string
	airy := share(lengths, height-int(sections)) == lengths
	for s, rows := range share(lengths, height) {
		if rows == 0 {
			continue
		}
		if airy {
			lines = append(lines, "")
		}
		l, top, selected := all[s], &m.top[s], -1
		if it := m.selected(); it.section == section(s) {
			selected = it.index
			*top = max(min(*top, selected), selected-rows+1)
		}
		*top = min(*top, l.length-rows)
		where := ""
		if rows < l.length {
			where = faint.on(fmt.Sprintf("%d–%d/%d ", *top+1, *top+rows, l.length))
		}
		lines = append(lines, spread(" "+l.head, where, width))
		for i := *top; i < *top+rows; i++ {
			if row := fit(l.row(i), width-2); i == selected {
				lines = append(lines, reverse.on("›"+ansi.Strip(row)+" "))
			} else {
				lines = append(lines, " "+row)
			}
		}
	}
	return lines
}

// share deals out rows in turn, twice as fast to the roles. A list that is
// shown takes one more for its head.
func share(lengths [sections]int, height int) (rows [sections]int) {
	for before := -1; before != height; {
		before = height
		for _, s := range []section{attention, roles, plans, tasks, roles} {
			cost := 1
			if rows[s] == 0 {
				cost = 2
			}
			if rows[s] < lengths[s] && cost <= height {
				rows[s], height = rows[s]+1, height-cost
			}
		}
	}
	return rows
}

func (m *model) attentionList(width int) list {
	all := m.swarm.Attention
	return list{alarm.on("NEEDS YOU"), len(all), func(i int) string {
		return spread(alarm.on("!")+" "+text.Line(text.Cut(all[i].String(), 2*width+1)), faint.on(status.Age(all[i].Since, m.Now())), width)
	}}
}

func (m *model) roleList() list {
	all, name := m.swarm.Roles, len("ROLE")
	for _, r := range all {
		name = min(max(name, len(r.Name)), mostName)
	}
	columns := func(role, state, age, queue, usage, task string) string {
		return fmt.Sprintf("%s  %s %*s %6s %s  %s", fit(role, name+2), fit(state, stateWidth), ageWidth, age, queue, usage, task)
	}
	return list{bold.on(columns("ROLES", "STATE", "FOR", "QUEUE", fmt.Sprintf(usageColumns, "TOKENS", "COST"), "TASK")), len(all), func(i int) string {
		r, tone, queue := all[i], styleOf(all[i].Activity), ""
		if r.New > 0 {
			queue = strconv.Itoa(r.New)
		}
		if r.Activity == status.Blocked && r.State == string(adapters.Idle) {
			r.State = "needs you"
		}
		doing := cmp.Or(text.Line(text.List(r.Tasks, 3)), faint.on(text.Line(r.Detail)))
		return columns(tone.on(r.Activity.Mark())+" "+text.Line(r.Name), tone.on(text.Line(r.State)), status.Age(r.Since, m.Now()), queue, used(m.usage.roles[r.Name]), doing)
	}}
}

func (m *model) taskList(width int) list {
	all, name := m.swarm.Tasks, len("TASKS")
	for _, t := range all {
		name = min(max(name, len(t.Name)), mostName)
	}
	columns := func(task, stage, age, usage, route string) string {
		return fmt.Sprintf("%s  %s %*s %s  %s", fit(task, name), fit(stage, stageWidth), ageWidth, age, usage, route)
	}
	head := columns("TASKS", "STAGE", "AGE", fmt.Sprintf(usageColumns, "TOKENS", "COST"), "")
	return list{bold.on(head + "ROUTE"), len(all), func(i int) string {
		t := all[i]
		tone := map[string]style{status.InHand: green, status.Landing: green, status.Rework: yellow, status.Held: alarm}[t.Stage]
		return columns(text.Line(t.Name), tone.on(t.Stage), status.Age(t.Started, m.Now()), used(m.usage.tasks[t.Name]), along(m.swarm.team, t, tone, width-len(head)))
	}}
}

// used shows tokens and their cost. A cost with an unknown part ends in "?".
func used(t tokens.Totals) string {
	if t.Total() == 0 {
		return fmt.Sprintf(usageColumns, "", "")
	}
	return fmt.Sprintf(usageColumns, status.Amount(t.Total()), strings.Replace(t.CostText(), "unknown", "?", 1))
}

// along shows a task's place on the route: by the roles' names if they fit in
// width, else by one mark for each, else by number.
func along(team *handoff.Team, t status.Task, tone style, width int) string {
	var route []string
	at := -1
	for _, m := range team.Members {
		if !m.OffRoute && !slices.Contains(route, m.Base) {
			route = append(route, m.Base)
		}
		if m.Name == t.Role && !m.OffRoute {
			at = slices.Index(route, m.Base)
		}
	}
	here := tone.on(text.Line(t.Role))
	if at < 0 {
		return here
	}
	done, ahead := route[:at], route[at+1:]
	if t.Stage == status.Landing {
		done, ahead = route, nil
	}
	var names []string
	for _, name := range done {
		names = append(names, faint.on(text.Line(name)))
	}
	names = append(names, "["+here+"]")
	for _, name := range ahead {
		names = append(names, text.Line(name))
	}
	for _, form := range []string{
		strings.Join(names, faint.on(" › ")),
		faint.on(strings.Repeat("●─", len(done))) + "[" + here + "]" + strings.Repeat("─○", len(ahead)),
	} {
		if ansi.StringWidth(form) <= width {
			return form
		}
	}
	return fmt.Sprintf("%d/%d %s", min(len(done)+1, len(route)), len(route), here)
}
