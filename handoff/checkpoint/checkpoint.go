// Package checkpoint puts the gates in the way of every git handoff. At a role's
// desk it refuses faulty work and counts the attempts. In the daemon it keeps
// the evidence, and lets the person decide on work that cannot pass.
package checkpoint

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/handoff/gates"
	"swarmforge/handoff/gates/scan"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
)

// Post is the checkpoint at one role's desk.
type Post struct {
	Desk *desk.Desk
	// Command is what the agent ran, and is told to run again.
	Command string
	// Reserved returns the file rules that a plan's task holds beyond its brief's.
	Reserved func(task string) ([]string, error)
}

// Install makes the desk's handoffs pass the gates.
func (p Post) Install() {
	var scanner *scan.Session // starting it takes as long as all that the desk asks of git
	p.Desk.Expect = func() { scanner = scan.Start("", gates.ScanTimeout) }
	p.Desk.Inspect = func(in desk.Inspection) error {
		defer func() { scanner = nil }()
		return p.inspect(in, scanner)
	}
	p.Desk.Litter = func(path string) bool { return readLitter(p.Desk.Me).Holds(p.Desk.Me.Repo(), path) }
	p.Desk.Remarks = append(p.Desk.Remarks, func(w handoff.Work) string { return summary(w, p.Desk.Me.Gates.Reviews()) })
}

func (p Post) inspect(in desk.Inspection, scanner *scan.Session) error {
	me := p.Desk.Me
	r, err := p.request(in)
	if err != nil {
		return err
	}
	r.Note, r.Started = in.Mail[0].Remark(), scanner
	back := sendsBack(p.Desk.Team, me, in)
	if back { // it may well be the failing build that it complains of
		r.Settings, r.DoneWhen = r.Settings.WithoutCommands(), ""
	}
	attempt := Attempt{Tasks: tasksOf(in), Rework: back}
	if me.Gates.Reviews() {
		if attempt.Review, r.Review, err = p.review(in, back); err != nil {
			return err
		}
	}
	if attempt.Report, err = p.judge(r); err != nil {
		return err
	}
	if slices.Contains(attempt.Report.Failures(), gates.Secrets) && r.Note != "" { // both quote the note
		attempt.Review, p.Command = nil, ""
	}
	t := readTally(me).after(attempt.Tasks, attempt.Report, p.Command)
	attempt.Number = t.Attempts
	if err := me.Mailbox.Tell(opAttempt, attempt); err != nil {
		return fmt.Errorf("record the evidence: %w; nothing was sent", err)
	}
	if attempt.Report.Blocked() {
		return p.refuse(t, attempt.Report)
	}
	sign(in, attempt)
	return dropTally(me)
}

// refuse counts a failed attempt, and gives the task to the person if the role
// is getting nowhere.
func (p Post) refuse(t tally, report *gates.Report) error {
	if err := t.save(p.Desk.Me); err != nil {
		return err
	}
	told := report.Refusal(t.Attempts, max(maxAttempts, t.Attempts))
	if !t.Stopped {
		p.Desk.Obstruct(desk.Obstacle{}) // one that the person could not lift while the gates ran
		return refusal.Errorf("%sRepair it, commit, then run this again.", told)
	}
	task, failed := t.Tasks[0], strings.Join(t.Failed, ",")
	p.Desk.Obstruct(desk.Obstacle{
		Task: task,
		Text: fmt.Sprintf("%s failed %s in attempt %d; `%s` shows why, and `%s` gives fresh attempts",
			task, failed, t.Attempts, text.Shell("swarm", "evidence", task), text.Shell("swarm", "retry", task)),
		Remedy: text.Shell("swarm", "override", task, failed, "REASON"),
	})
	return refusal.Errorf("%sSTOPPED: the person decides now. End your turn; mail will wake you.", told)
}

// Check judges the role's work as it stands, committed or not, and counts no
// attempt. With a base it judges all that came since, whoever wrote it. The
// error is a refusal if the report is one.
func (p Post) Check(base string) (report *gates.Report, err error) {
	err = p.Desk.Rehearse(func(in desk.Inspection) (string, error) {
		r, err := p.request(in)
		if err != nil {
			return "", err
		}
		if base != "" {
			all, err := gates.Since(p.Desk.Me.Repo(), base)
			if err != nil {
				return "", err
			}
			r.Own = all.Own
		}
		r.Uncommitted = true
		if report, err = p.judge(r); err != nil {
			return "", err
		}
		if report.Blocked() {
			return "", refusal.Errorf("%s", strings.TrimSpace(report.Refusal(0, 0)))
		}
		return strings.TrimSpace("GATES: " + report.Verdict() + "\n" + report.Warnings()), nil
	})
	return report, err
}

func (p Post) judge(r gates.Request) (*gates.Report, error) {
	report, err := gates.Check(r)
	if err != nil {
		return nil, err
	}
	left := report.Left
	report.Left = left[:min(len(left), maxLeft)]
	return report, addLitter(p.Desk.Me, left)
}

// request says what the gates are to judge of a handoff.
func (p Post) request(in desk.Inspection) (gates.Request, error) {
	me := p.Desk.Me
	r := gates.Request{
		Dir: me.Dir, Commit: in.Commit, Clean: in.Clean, Own: in.Own, Settings: me.Gates, Owns: me.Owns,
		StateDir: stateDir(me), Litter: readLitter(me), Unproven: slices.ContainsFunc(in.Answers, unproven),
	}
	for _, task := range tasksOf(in) {
		r.Waivers = append(r.Waivers, in.Orders.Overrides[task]...)
	}
	for _, other := range p.Desk.Team.Members {
		// Another wrapper is another environment, in which a pass proves nothing.
		if other.Dir != me.Dir && slices.Equal(other.Wrap, me.Wrap) {
			r.Peers = append(r.Peers, stateDir(other))
		}
	}
	var err error
	if r.Files, r.DoneWhen, err = briefs(in.Answers); err != nil || r.Files == nil {
		return r, err
	}
	reserved, err := p.Reserved(in.Answers[0].Get(handoff.Task)) // a plan's tasks are never batched
	r.Files = append(r.Files, reserved...)
	return r, err
}

func stateDir(m *handoff.Member) string { return filepath.Dir(m.Mailbox.Dir) }

// tasksOf returns the tasks that a handoff moves, or would.
func tasksOf(in desk.Inspection) []string {
	var tasks []string
	for _, m := range in.Mail {
		if task := m.Get(handoff.Task); !slices.Contains(tasks, task) {
			tasks = append(tasks, task)
		}
	}
	if tasks == nil {
		return handoff.Work{Items: in.Answers}.Tasks()
	}
	return tasks
}

// sendsBack reports whether a handoff is rework. A draft and `--to` do not say,
// so theirs is if it goes against the route to a role that has had the task.
// From the last role to the first that may as well be the task's end, and is
// rework only if the sender committed nothing.
func sendsBack(team *handoff.Team, me *handoff.Member, in desk.Inspection) bool {
	m := in.Mail[0]
	to, trail := m.List(handoff.To), m.List(handoff.Trail)
	route, err := team.Route(m.Get(handoff.Card), trail)
	switch {
	case m.Get(handoff.Kind) == handoff.Rework:
		return true
	case err != nil, m.MergeOnly(), len(to) != 1, !slices.Contains(trail, to[0]), to[0] == me.Name:
		return false
	case len(route.After(me)) == 0 && to[0] == route.Home():
		return len(in.Own) == 0
	}
	return !slices.Contains(route.After(me), to[0])
}
