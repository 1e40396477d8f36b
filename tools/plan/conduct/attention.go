package conduct

import (
	"fmt"
	"strings"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/text"
	"swarmforge/tools/plan"
)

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
	case p != nil && p.Stage == plan.Rejected && len(r.Plan.Tasks) > 0:
		add("proposal", name, "swarm reject "+name+" REASON", "the plan %s goes on without an edit; discard that, or overrule with `%s`. %s", name, approve, text.Cut(p.Remark, 600))
	case p != nil && (p.Stage == plan.Rejected || p.Stage == plan.InRevision && p.By == handoff.Person):
		add("proposal", name, "swarm plan start FILE", "the plan %s is held. %s Change it and start it again; or `%s`, or `swarm plan drop %[1]s`",
			name, sentence(p.Remark, 600), approve)
	case p == nil && len(r.Additions) > 0:
		add("proposal", name, approve, "%s for the plan %s, to approve or reject", plan.Count(len(r.Additions), "new task"), name)
	}
	switch r.Stage() {
	case plan.Paused:
		add("pause", name, approve, "the plan %s pauses for you after phase %d, which is on %s", name, r.Pause, handoff.PlanBranch(name))
	case plan.Finished:
		add("finished", name, "swarm plan finish "+name, "the plan %s has landed on %s", name, handoff.PlanBranch(name))
	}
	if task, by := c.obstacle(r); by != nil {
		add("reserved", task, text.Shell("swarm", "release", by.Rule), "the plan %s stands still: %s needs %s, which %s has reserved until %s",
			name, task, by.Rule, by.Holder, by.Expires.Local().Format("15:04"))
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
		add("task/"+t.ID, task, "swarm retry "+task, "%s failed and blocks %s: %s Retry it, edit the plan, or `swarm plan drop %[1]s`",
			task, plan.Count(blocks[t.ID], "task"), sentence(r.Records[t.ID].Reason, 400))
	}
	c.book.SetAttention(attentionPrefix(name), list...)
}

// sentence cuts someone's words to n, and ends them so that more can follow.
func sentence(s string, n int) string {
	if s = text.Cut(s, n); strings.TrimRight(s, ".!?…") == s {
		return s + "."
	}
	return s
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
