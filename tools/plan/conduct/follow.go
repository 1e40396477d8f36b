package conduct

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/internal/text"
	"swarmforge/tools/plan"
)

// mentions accepts the journal's lines that may concern a plan.
func mentions(name string) func([]byte) bool {
	task, id := []byte(`"task":"`+name), []byte(`"id":"`+name+`"`)
	return func(line []byte) bool { return bytes.Contains(line, task) || bytes.Contains(line, id) }
}

func (c *Conductor) observe(e journal.Event) {
	switch e.Type {
	case journal.Completed, journal.State, journal.Resumed, journal.Delivered, journal.Landed, journal.Ended, journal.Cancelled, journal.Failed:
		c.due = c.due || len(c.runs) > 0 || len(c.reserved) > 0
		for _, r := range c.runs {
			c.follow(r, e)
		}
	}
}

// follow moves a run past one event.
func (c *Conductor) follow(r *run, e journal.Event) {
	if e.Type == plan.Event && e.ID == r.Plan.Name {
		r.recall(e)
		return
	}
	if p := r.Proposal; p != nil && e.Type == journal.Completed && e.ID == p.Mail {
		r.unanswered(e.Role)
		return
	}
	name, id := plan.SplitName(e.Task)
	record := r.Records[id]
	if name != r.Plan.Name || record == nil || record.State == plan.Landed {
		return
	}
	switch e.Type {
	case journal.Delivered:
		if e.Commit == "" {
			return // a note
		}
		delete(r.sent, id)
		if record.State == plan.Running && e.From == handoff.Swarm {
			return // the record was made when it was sent
		}
		record.State, record.Reason, record.Commit = plan.Running, "", e.Commit
		if e.Kind == handoff.Rework {
			record.Returns++
		}
	case journal.Landed:
		record.State, record.Reason, record.Commit = plan.Landed, "", e.Commit
	case journal.Failed:
		record.Reason, record.Commit = fmt.Sprintf("%s gave it up: %s", e.From, e.Text), e.Commit
	case journal.Ended:
		record.Fail(cmp.Or(record.Reason, "its last holder did not hand it on"))
	case journal.Cancelled:
		if e.From != "" {
			return // late mail of an earlier attempt
		}
		record.Commit = ""
		record.Fail(cancelled)
	default:
		return
	}
	r.advanced = true
}

const cancelled = "it was cancelled"

// begin gives an accepted plan its branch.
func (c *Conductor) begin(r *run) error {
	if r.Begun {
		return nil
	}
	ref := handoff.PlanRef(r.Plan.Name)
	tip, err := c.repo.Tip(ref)
	if err == nil && tip == "" {
		err = c.repo.SwapRef(ref, r.Base, "")
	}
	if err != nil {
		return fmt.Errorf("create the branch of the plan %s: %w", r.Plan.Name, err)
	}
	return c.announce(r, plan.Began, 0)
}

// passPhases announces each phase that has landed whole, and the plan's end.
func (c *Conductor) passPhases(r *run) error {
	present := r.Phase()
	for _, phase := range r.Plan.Phases() {
		if (present == 0 || phase < present) && !slices.Contains(r.Passed, phase) {
			if err := c.announce(r, plan.PassedPhase, phase); err != nil {
				return err
			}
		}
	}
	if present == 0 && r.Ended.IsZero() {
		return c.announce(r, plan.Completed, 0)
	}
	if present != 0 && !r.Ended.IsZero() { // it was given more tasks
		r.Ended, r.advanced = time.Time{}, true
	}
	return nil
}

// announce journals a milestone. The run notes it as it would after a crash.
func (c *Conductor) announce(r *run, kind string, phase int) error {
	m := plan.Milestone{Strategy: r.Plan.Strategy, Phase: phase}
	for _, t := range r.Plan.Tasks {
		if phase == 0 || t.Phase == phase {
			m.Tasks = append(m.Tasks, r.Plan.TaskName(t.ID))
		}
	}
	e := journal.Event{Time: c.office.Now(), Type: plan.Event, ID: r.Plan.Name, Kind: kind, Text: text.Cut(r.Plan.Goal, 2000)}.With(m)
	c.book.Add(e)
	r.recall(e)
	return c.book.Commit()
}

func (r *run) recall(e journal.Event) {
	switch phase := plan.MilestoneOf(e).Phase; e.Kind {
	case plan.Began:
		r.Begun = true
	case plan.PassedPhase:
		if r.Passed = append(r.Passed, phase); slices.Contains(r.Plan.PauseAfter, phase) && r.Phase() != 0 {
			r.Pause = phase
		}
	case plan.Completed:
		r.Ended = e.Time
	}
	r.advanced = true
}

func attentionPrefix(name string) string { return "plan/" + name + "/" }

// flag keeps on the attention list all that a plan waits on the person for.
func (c *Conductor) flag(r *run) {
	var list []ledger.Attention
	name := r.Plan.Name
	add := func(key, task, command, format string, args ...any) {
		list = append(list, ledger.Attention{Key: key, Task: task, Command: command, Text: fmt.Sprintf(format, args...)})
	}
	approve := "swarm approve " + name
	switch p := r.Proposal; {
	case p != nil && p.Stage == plan.Unapproved && len(r.Plan.Tasks) == 0:
		add("proposal", name, approve, "the plan %s awaits your approval", name)
	case p != nil && p.Stage == plan.Unapproved:
		add("proposal", name, approve, "an edit of the plan %s awaits your approval", name)
	case p != nil && (p.Stage == plan.Rejected || p.Stage == plan.InRevision && p.By == handoff.Person):
		add("proposal", name, "swarm plan start FILE", "the plan %s is held. %s Change it and start it again; or `%s`, or `swarm plan drop %[1]s`",
			name, text.Cut(p.Remark, 600), approve)
	case p == nil && len(r.Additions) > 0:
		add("proposal", name, approve, "%s for the plan %s, to approve or reject", plan.Count(len(r.Additions), "new task"), name)
	}
	switch r.Stage() {
	case plan.Paused:
		add("pause", name, approve, "the plan %s pauses for you after phase %d, which is on %s", name, r.Pause, handoff.PlanBranch(name))
	case plan.Finished:
		add("finished", name, "swarm plan finish "+name, "the plan %s has landed on %s", name, handoff.PlanBranch(name))
	}
	var blocks map[string]int
	for _, t := range r.Plan.Tasks {
		if r.State(t.ID) != plan.Failed {
			continue
		}
		if blocks == nil {
			blocks = map[string]int{}
			for _, cause := range r.Blocked() {
				blocks[cause]++
			}
		}
		task := r.Plan.TaskName(t.ID)
		add("task/"+t.ID, task, "swarm retry "+task, "%s failed and blocks %s: %s. Retry it, edit the plan, or `swarm plan drop %[1]s`",
			task, plan.Count(blocks[t.ID], "task"), text.Cut(r.Records[t.ID].Reason, 400))
	}
	c.book.SetAttention(attentionPrefix(name), list...)
}

// retry lets a failed task start again.
func (c *Conductor) retry(a ledger.Attention) string {
	name, id := plan.SplitName(a.Task)
	r := c.run(name)
	if r == nil || r.State(id) != plan.Failed {
		return ""
	}
	r.Records[id].State, r.advanced, c.due = plan.Waiting, true, true
	if err := c.settle(r); err != nil {
		return fmt.Sprintf("%s starts again once this is mended: %v", a.Task, err)
	}
	return a.Task + " starts again."
}

// settle stores what a request changed before that is answered.
func (c *Conductor) settle(r *run) error {
	c.due = true
	if err := c.book.Commit(); err != nil {
		return err
	}
	return c.conduct(r)
}
