// Package checkpoint puts the gates in the way of every git handoff. At a role's
// desk it refuses faulty work and counts the attempts. In the daemon it keeps
// the evidence, and lets the person decide on work that cannot pass.
package checkpoint

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/handoff/gates"
	"swarmforge/handoff/gates/scan"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
)

// Checkpoint is the gates at one role's desk.
type Checkpoint struct {
	Desk *desk.Desk
	// Command is what the agent ran, and is told to run again.
	Command string
	// Reserved returns the file rules that a plan's task holds beyond its brief's.
	Reserved func(task string) ([]string, error)
}

// Install makes the desk's handoffs pass the gates.
func (c Checkpoint) Install() {
	var scanner *scan.Session // starting it takes as long as all that the desk asks of git
	c.Desk.Expect = sync.OnceFunc(func() { scanner = scan.Start("", gates.ScanTimeout) })
	c.Desk.Inspect = func(in desk.Inspection) error { return c.inspect(in, scanner) }
	c.Desk.Litter = func(path string) bool { return readLitter(c.Desk.Me).Holds(c.Desk.Me.Repo(), path) }
	c.Desk.Remarks = append(c.Desk.Remarks, func(w handoff.Work) string { return summary(w, c.Desk.Me.Gates.Reviews()) })
}

func (c Checkpoint) inspect(in desk.Inspection, scanner *scan.Session) error {
	me := c.Desk.Me
	r, err := c.request(in)
	if err != nil {
		return err
	}
	r.Note, r.Started = in.Mail[0].Remark(), scanner
	back := sendsBack(c.Desk.Team, me, in)
	if back { // it may well be the failing build that it complains of
		r.Settings, r.DoneWhen = r.Settings.WithoutCommands(), ""
	}
	attempt := Attempt{Tasks: tasksOf(in), Rework: back}
	if me.Gates.Reviews() {
		if attempt.Review, r.Review, err = c.review(in, back); err != nil {
			return err
		}
	}
	if attempt.Report, err = c.judge(r); err != nil {
		return err
	}
	if slices.Contains(attempt.Report.Failures(), gates.Secrets) && r.Note != "" { // both quote the note
		attempt.Review, c.Command = nil, ""
	}
	t := readTally(me).after(attempt.Tasks, attempt.Report, c.Command)
	attempt.Number = t.Attempts
	if err := me.Mailbox.Tell(opAttempt, attempt); err != nil {
		return fmt.Errorf("record the evidence: %w; nothing was sent", err)
	}
	if attempt.Report.Blocked() {
		return c.refuse(t, attempt.Report)
	}
	sign(in, attempt)
	return dropTally(me)
}

// refuse counts a failed attempt, and gives the task to the person if the role
// is getting nowhere.
func (c Checkpoint) refuse(t tally, report *gates.Report) error {
	if err := t.save(c.Desk.Me); err != nil {
		return err
	}
	told := report.Refusal(t.Attempts, max(maxAttempts, t.Attempts))
	if !t.Stopped {
		c.Desk.Obstruct(desk.Obstacle{}) // one that the person could not lift while the gates ran
		if !report.FaultsWork() {
			return refusal.Errorf("%sChange your command as the fix says.", told)
		}
		return refusal.Errorf("%sRepair it, commit, then run this again.", told)
	}
	task, failed := t.Tasks[0], strings.Join(t.Failed, ",")
	c.Desk.Obstruct(desk.Obstacle{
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
func (c Checkpoint) Check(base string) (report *gates.Report, err error) {
	err = c.Desk.Rehearse(func(in desk.Inspection) (string, error) {
		r, err := c.request(in)
		if err != nil {
			return "", err
		}
		if base != "" {
			all, err := gates.Since(c.Desk.Me.Repo(), base)
			if err != nil {
				return "", err
			}
			r.Own = all.Own
		}
		r.Uncommitted = true
		if report, err = c.judge(r); err != nil {
			return "", err
		}
		if report.Blocked() {
			return "", refusal.Errorf("%s", strings.TrimSpace(report.Refusal(0, 0)))
		}
		return strings.TrimSpace("GATES: " + report.Verdict() + "\n" + report.Warnings()), nil
	})
	return report, err
}

func (c Checkpoint) judge(r gates.Request) (*gates.Report, error) {
	report, err := gates.Check(r)
	if err != nil {
		return nil, err
	}
	left := report.Left
	report.Left = left[:min(len(left), maxLeft)]
	return report, addLitter(c.Desk.Me, left)
}

// request says what the gates are to judge of a handoff.
func (c Checkpoint) request(in desk.Inspection) (gates.Request, error) {
	me := c.Desk.Me
	r := gates.Request{
		Dir: me.Dir, Commit: in.Commit, Clean: in.Clean, Own: in.Own, Settings: me.Gates, Owns: me.Owns, Shared: me.InRoot(),
		StateDir: stateDir(me), Litter: readLitter(me), Unproven: slices.ContainsFunc(in.Answers, unproven),
	}
	for _, task := range tasksOf(in) {
		r.Waivers = append(r.Waivers, in.Orders.Overrides[task]...)
	}
	for _, other := range c.Desk.Team.Members {
		// Another wrapper is another environment, in which a pass proves nothing.
		if other.Dir != me.Dir && slices.Equal(other.Wrap, me.Wrap) {
			r.Peers = append(r.Peers, stateDir(other))
		}
	}
	var err error
	if r.Files, r.DoneWhen, err = briefs(in.Answers); err != nil || r.Files == nil {
		return r, err
	}
	reserved, err := c.Reserved(in.Answers[0].Get(handoff.Task)) // a plan's tasks are never batched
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
