package dashboard

import (
	"errors"
	"io"
	"slices"

	tea "charm.land/bubbletea/v2"

	"swarmforge/handoff/ledger"
	"swarmforge/handoff/post"
	"swarmforge/internal/run"
	"swarmforge/launcher"
	"swarmforge/tools/plan"
	"swarmforge/tools/status"
)

// page is how many rows a page key moves the cursor.
const page = 10

// press handles a key in the lists.
func (m *model) press(key string) tea.Cmd {
	switch key {
	case "q", "esc", "ctrl+c":
		return tea.Quit
	case "up", "k":
		m.moveTo(m.cursor - 1)
	case "down", "j":
		m.moveTo(m.cursor + 1)
	case "pgup":
		m.moveTo(m.cursor - page)
	case "pgdown":
		m.moveTo(m.cursor + page)
	case "home", "g":
		m.moveTo(0)
	case "end", "G":
		m.moveTo(len(m.items))
	case "tab":
		m.moveTo(m.nextSection())
	case "enter":
		if it := m.selected(); it.section == plans {
			m.dialog = planSheet(m.swarm.plans[it.index])
			return nil
		}
		return m.withRole(m.attach)
	case "s":
		return m.withRole(m.send)
	case "R":
		return m.withRole(m.restart)
	case "a":
		return m.withHeld(m.review)
	case "x":
		return m.withHeld(m.reject)
	case "r":
		return m.answer()
	}
	return nil
}

func (m *model) refuse(why string) tea.Cmd {
	m.said = outcome{err: errors.New(why)}
	return nil
}

// attempt runs an action away from the keys, since the daemon may be slow.
func attempt(action func() (string, error)) tea.Cmd {
	return func() tea.Msg {
		said, err := action()
		return outcome{said, err}
	}
}

func (m *model) request(op string, args any) tea.Cmd {
	return attempt(func() (string, error) { return m.Steering.Request(op, args) })
}

func (m *model) withRole(act func(role string) tea.Cmd) tea.Cmd {
	if _, err := m.swarm.team.Member(m.selected().role); err != nil {
		return m.refuse("Select a role first.")
	}
	return act(m.selected().role)
}

// withHeld acts on the held task or the plan that the cursor points at.
func (m *model) withHeld(act func(task string) tea.Cmd) tea.Cmd {
	held := slices.DeleteFunc(slices.Clone(m.swarm.Tasks), func(t status.Task) bool { return t.Stage != status.Held || t.Hold == post.HoldCarried })
	for _, p := range m.swarm.plans {
		over := p.Stage == plan.Finished && p.Remark == "" // it is on the attention list to be merged
		if !over && slices.ContainsFunc(m.swarm.Attention, func(a ledger.Attention) bool { return a.Task == p.Name }) {
			held = append(held, status.Task{Name: p.Name})
		}
	}
	it := m.selected()
	t, ok := nearest(held, func(t status.Task) bool { return t.Name == it.task }, func(t status.Task) bool { return t.Role == it.role })
	if !ok {
		return m.refuse("No task waits for your approval.")
	}
	return act(t.Name)
}

// nearest returns the first element that passes the earliest test, or else the
// first of all. Every action names what it was given before it is carried out.
func nearest[T any](list []T, tests ...func(T) bool) (found T, ok bool) {
	for _, test := range append(tests, func(T) bool { return true }) {
		if i := slices.IndexFunc(list, test); i >= 0 {
			return list[i], true
		}
	}
	return found, false
}

// review shows what a task changes, and approves just the commit that was shown.
func (m *model) review(task string) tea.Cmd {
	p := m.swarm.team.Project
	isPlan := slices.ContainsFunc(m.swarm.plans, func(v plan.View) bool { return v.Name == task })
	return func() tea.Msg {
		l, err := ledger.Read(p)
		if err != nil {
			return outcome{err: err}
		}
		subject, err := status.ForApproval(p, l, task)
		if err != nil || subject.Text == "" {
			return outcome{task + " is not waiting for you.", err}
		}
		body := diffLines(subject.Text)
		if isPlan {
			body = plainLines(subject.Text)
		}
		return &dialog{question: "Approve " + task + "?", body: body, choices: []choice{
			{"y", "approve", func() tea.Cmd { return m.request(post.OpApprove, post.Verdict{Task: task, Commit: subject.Commit}) }},
			{"x", "reject", func() tea.Cmd { return m.reject(task) }},
		}}
	}
}

func (m *model) reject(task string) tea.Cmd {
	m.dialog = &dialog{question: "Reject " + task + " because:", submit: func(reason string) tea.Cmd {
		return m.request(post.OpReject, post.Verdict{Task: task, Reason: reason})
	}}
	return nil
}

func (m *model) answer() tea.Cmd {
	it := m.selected()
	q, ok := nearest(m.swarm.questions,
		func(q ledger.Question) bool { return post.QuestionKey(q.ID) == it.key },
		func(q ledger.Question) bool { return q.Role == it.role })
	if !ok {
		return m.refuse("No question is open.")
	}
	asked := q.Role + " asks:\n\n" + q.Text
	if q.Default != "" {
		asked += "\n\nMeanwhile it assumes: " + q.Default
	}
	m.dialog = &dialog{question: "Answer " + q.Role + ":", body: plainLines(asked), submit: func(answer string) tea.Cmd {
		return m.request(post.OpAnswer, []string{q.ID, answer})
	}}
	return nil
}

func (m *model) send(role string) tea.Cmd {
	m.dialog = &dialog{question: "Send " + role + ":", submit: func(note string) tea.Cmd {
		return attempt(func() (string, error) { return m.Steering.Send(role, note) })
	}}
	return nil
}

func (m *model) restart(role string) tea.Cmd {
	m.dialog = &dialog{question: "Restart " + role + "?", choices: []choice{{"y", "restart", func() tea.Cmd {
		return attempt(func() (string, error) { return m.Steering.Restart(role) })
	}}}}
	return nil
}

// attach gives the terminal to a role's session, until the person detaches.
func (m *model) attach(role string) tea.Cmd {
	cmd, err := launcher.Attach(m.swarm.team.Project, role)
	if err != nil {
		return m.refuse(err.Error())
	}
	ended := func(err error) tea.Msg {
		if m.Popup && err == nil {
			return tea.Quit()
		}
		return outcome{err: err}
	}
	if m.Inside { // tmux only switches sessions
		return func() tea.Msg { return ended(cmd.Run()) }
	}
	return tea.Exec(&guest{cmd}, ended)
}

// guest is a program that borrows the terminal. What it says of a failure goes
// in its error, where the dashboard does not paint over it.
type guest struct{ run.Cmd }

func (g *guest) SetStdin(r io.Reader)  { g.Stdin = r }
func (g *guest) SetStdout(w io.Writer) { g.Stdout = w }
func (g *guest) SetStderr(io.Writer)   {}
