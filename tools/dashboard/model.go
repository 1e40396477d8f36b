package dashboard

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"swarmforge/handoff/ledger"
)

// section is one of the lists, in the order in which they are stacked.
type section int

const (
	attention section = iota
	roles
	plans
	tasks
	sections
)

// item is a row that can be selected, and what the keys then act on.
type item struct {
	section         section
	key, role, task string
	index           int // in the section
}

// model is the dashboard's state. The cursor runs through all the lists.
type model struct {
	Options
	aim func(role string)

	swarm   *snapshot
	shown   time.Time // when swarm came
	usage   usage
	picture picture

	width, height int
	items         []item
	cursor        int
	// top is the first row that each section shows.
	top [sections]int

	// dialog has the keys while it is set.
	dialog *dialog
	said   outcome
}

// outcome is how an action ended. It shows until the next key.
type outcome struct {
	text string
	err  error
}

// tick moves the ages on. Each snapshot starts a series of its own.
type tick struct{ of *snapshot }

func newModel(s *snapshot, o Options, aim func(string)) *model {
	m := &model{Options: o, aim: aim, width: 80, height: 24}
	m.show(s)
	return m
}

// Init implements tea.Model.
func (m *model) Init() tea.Cmd { return m.nextTick() }

// nextTick comes each second only while an age may still be in seconds.
func (m *model) nextTick() tea.Cmd {
	t, every := tick{m.swarm}, time.Second
	if m.Now().Sub(m.shown) > time.Minute {
		every = 15 * time.Second
	}
	return tea.Every(every, func(time.Time) tea.Msg { return t })
}

// Update implements tea.Model.
func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tick:
		if msg.of == m.swarm {
			cmd = m.nextTick()
		}
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case *snapshot:
		if hasNews(m.swarm.Attention, msg.Attention) && !m.Inside { // there the daemon rings
			cmd = tea.Raw("\a")
		}
		m.show(msg)
		cmd = tea.Batch(cmd, m.nextTick())
	case usage:
		m.usage = msg
	case picture:
		m.picture = msg
	case outcome:
		m.said = msg
	case *dialog:
		if m.dialog == nil {
			m.dialog = msg
		}
	case tea.PasteMsg:
		if m.dialog != nil {
			m.dialog.input.insert(msg.Content)
		}
	case tea.KeyPressMsg:
		m.said = outcome{}
		if m.dialog != nil {
			cmd = m.pressInDialog(msg)
		} else {
			cmd = m.press(msg.String())
		}
	}
	return m, cmd
}

// hasNews reports whether the newest attention is new.
func hasNews(before, after []ledger.Attention) bool {
	return len(after) > 0 && !slices.ContainsFunc(before, func(a ledger.Attention) bool { return a.Key == after[len(after)-1].Key })
}

// show takes a new snapshot. The cursor stays on its item, or else in its place.
func (m *model) show(s *snapshot) {
	was := m.selected()
	m.swarm, m.shown, m.items = s, m.Now(), m.items[:0]
	for i, a := range s.Attention {
		m.items = append(m.items, item{attention, a.Key, a.Role, a.Task, i})
	}
	for i, r := range s.Roles {
		m.items = append(m.items, item{roles, r.Name, r.Name, "", i})
	}
	for i, p := range s.plans {
		m.items = append(m.items, item{plans, p.Name, "", p.Name, i})
	}
	for i, t := range s.Tasks {
		m.items = append(m.items, item{tasks, t.Name, t.Role, t.Name, i})
	}
	if i := slices.IndexFunc(m.items, func(it item) bool { return it.section == was.section && it.key == was.key }); i >= 0 {
		m.cursor = i
	}
	m.moveTo(m.cursor)
}

func (m *model) selected() item {
	if m.cursor < len(m.items) {
		return m.items[m.cursor]
	}
	return item{}
}

func (m *model) moveTo(i int) {
	m.cursor = max(min(i, len(m.items)-1), 0)
	m.aim(m.selected().role)
}

// nextSection returns the first item of the list after the cursor's.
func (m *model) nextSection() int {
	return max(slices.IndexFunc(m.items, func(it item) bool { return it.section > m.selected().section }), 0)
}
