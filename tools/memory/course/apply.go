package course

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/checkpoint"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/tools/memory"
	"swarmforge/tools/plan"
)

// The memory's own events.
const (
	Remembered journal.Type = "remembered" // Data is a memory.Entry
	Shown      journal.Type = "shown"      // Data lists the ids of the entries that came with Task
)

// Yields reports whether an event may add to the memory, or change its advice.
func Yields(e journal.Event) bool {
	switch e.Type {
	case Remembered, checkpoint.Reviewed, plan.Event, journal.Answered, journal.Landed, journal.Ended, journal.Cancelled:
		return true
	default:
		return isRefusal(e)
	}
}

func isRefusal(e journal.Event) bool {
	return e.Type == checkpoint.Gated && e.Kind == checkpoint.Refused && e.Task != ""
}

// Apply moves the tracker past one event.
func (t *Tracker) Apply(e journal.Event) Yield {
	switch e.Type {
	case journal.Started:
		t.role(e.Role).Agent = e.Kind
	case journal.Delivered:
		t.delivered(e)
	case journal.Taken:
		t.taken(e)
	case journal.Completed:
		t.completed(e)
	case journal.Held:
		t.sent(e)
	case checkpoint.Gated:
		t.gated(e)
	case Shown:
		t.shown(e)
	case journal.Asked:
		t.Questions[e.ID] = e.Text
	case journal.Answered:
		defer delete(t.Questions, e.ID)
		return keep(memory.Entry{Question: t.Questions[e.ID], Text: e.Text, Role: handoff.Person, Task: e.Task, Date: e.Time})
	case checkpoint.Reviewed:
		return t.reviewed(e)
	case Remembered:
		var entry memory.Entry
		_ = json.Unmarshal(e.Data, &entry) // an empty one is not stored
		entry.Role, entry.Task, entry.Date = e.Role, e.Task, e.Time
		return keep(entry)
	case plan.Event:
		return t.milestone(e)
	case journal.Failed, journal.Landed:
		t.concluded(e)
		if e.Type == journal.Landed {
			return t.end(e)
		}
	case journal.Ended, journal.Cancelled:
		return t.end(e)
	}
	return Yield{}
}

func keep(entries ...memory.Entry) Yield { return Yield{Entries: entries} }

func said(kind memory.Kind, role string, e journal.Event) memory.Entry {
	return memory.Entry{Kind: kind, Text: e.Text, Role: role, Task: e.Task, Date: e.Time}
}

func (t *Tracker) delivered(e journal.Event) {
	switch {
	case e.Kind == ledger.KindNote:
		r := t.role(e.Role)
		if r.Notes == nil {
			r.Notes = map[string]string{}
		}
		r.Notes[e.ID] = e.Text
		if e.Task = cmp.Or(e.Task, t.role(e.From).Task); t.Tasks[e.Task] != nil && e.From != handoff.Swarm {
			t.Tasks[e.Task].say(said(memory.Remark, e.From, e))
		}
	case e.Kind == handoff.Rework:
		t.sent(e)
		o := t.work(e.Task, e.Role, e.Time)
		o.Reworks = last(append(o.Reworks, e.Text), maxSaid)
		t.task(e.Task).say(said(memory.Finding, e.From, e))
	case e.From == handoff.Swarm && ledger.IsWork(e.Kind):
		t.join(e.Task)
		t.sent(e)
	case ledger.IsWork(e.Kind), e.Kind == handoff.Final, e.Kind == ledger.KindMerge:
		t.sent(e)
		t.task(e.Task).say(said(memory.Remark, e.From, e))
	}
}

// sent notes a handoff. The first of a task turns its sender's request into work.
func (t *Tracker) sent(e journal.Event) {
	if e.Commit == "" {
		return
	}
	task, from := t.task(e.Task), t.role(e.From)
	task.Commits = union(task.Commits, e.Commits)
	if e.From == handoff.Person || e.From == handoff.Swarm {
		return
	}
	o := t.work(e.Task, e.From, e.Time)
	if r := from.Request; r != nil && task.Purpose == "" {
		task.Purpose, o.Duration, o.Shown = from.Notes[r.ID], o.Duration+e.Time.Sub(r.Taken), union(o.Shown, r.Shown)
	}
}

func (t *Tracker) taken(e journal.Event) {
	switch task := t.Tasks[e.Task]; {
	case e.Kind == ledger.KindNote:
		t.role(e.Role).Request = &request{ID: e.ID, Taken: e.Time}
	case task != nil && (ledger.IsWork(e.Kind) || e.Kind == handoff.Again):
		if task.Taken == nil {
			task.Taken = map[string]time.Time{}
		}
		task.Taken[e.Role+" "+e.ID], t.role(e.Role).Task = e.Time, e.Task
		t.work(e.Task, e.Role, e.Time)
	}
}

func (t *Tracker) completed(e journal.Event) {
	r := t.role(e.Role)
	delete(r.Notes, e.ID)
	if r.Request != nil && r.Request.ID == e.ID {
		r.Request = nil
	}
	if r.Task == e.Task {
		r.Task = ""
	}
	if task := t.Tasks[e.Task]; task != nil {
		t.putDown(task, e.Task, e.Role+" "+e.ID, e.Time)
	}
}

// putDown counts the time for which a piece of mail was in hand.
func (t *Tracker) putDown(task *task, name, mail string, at time.Time) {
	if since, ok := task.Taken[mail]; ok {
		role, _, _ := strings.Cut(mail, " ")
		t.work(name, role, at).Duration += at.Sub(since)
		delete(task.Taken, mail)
	}
}

func (t *Tracker) gated(e journal.Event) {
	if !isRefusal(e) {
		return
	}
	o := t.work(e.Task, e.Role, e.Time)
	if o.GateFailures == nil {
		o.GateFailures = map[string]int{}
	}
	for _, gate := range handoff.SplitList(e.Text) {
		o.GateFailures[gate]++
	}
}

func (t *Tracker) shown(e journal.Event) {
	var ids []string
	_ = json.Unmarshal(e.Data, &ids) // none, if it is damaged
	if r := t.role(e.Role).Request; r != nil {
		r.Shown = union(r.Shown, ids)
	} else if t.Tasks[e.Task] != nil {
		o := t.work(e.Task, e.Role, e.Time)
		o.Shown = union(o.Shown, ids)
	}
}

func (t *Tracker) reviewed(e journal.Event) Yield {
	var findings []memory.Entry
	for line := range strings.Lines(e.Text) {
		e.Text = strings.TrimSpace(line)
		findings = append(findings, said(memory.Finding, e.Role, e))
	}
	task := t.Tasks[e.Task]
	if task == nil {
		return keep(findings...)
	}
	for _, finding := range findings {
		task.say(finding)
	}
	return Yield{}
}

// concluded notes the mail by which a plan's task lands, or is given up.
func (t *Tracker) concluded(e journal.Event) {
	if task := t.Tasks[e.Task]; task != nil && task.Plan != "" && e.Commit != "" {
		kind := memory.Remark
		if e.Type == journal.Failed {
			kind = memory.Finding
		}
		task.Commits = union(task.Commits, e.Commits)
		task.say(said(kind, e.From, e))
	}
}

// end closes a task. One outside a plan may end anywhere on its route, but a
// plan's must land.
func (t *Tracker) end(e journal.Event) Yield {
	task := t.Tasks[e.Task]
	if task == nil {
		return Yield{}
	}
	for mail := range task.Taken {
		t.putDown(task, e.Task, mail, e.Time)
	}
	delete(t.Tasks, e.Task)
	success := e.Type == journal.Landed || e.Type == journal.Ended && task.Plan == ""
	summary := memory.Entry{Kind: memory.Task, Text: task.Purpose, Task: e.Task, Date: e.Time}
	if !success {
		summary.Text = "Given up: " + cmp.Or(task.Purpose, e.Task)
		for i, s := range task.Said {
			if s.Kind == memory.Remark { // it may describe what has been reverted
				task.Said[i].Text = "Of work given up: " + s.Text
			}
		}
	}
	y := Yield{Entries: append([]memory.Entry{summary}, task.Said...), Commits: task.Commits}
	for _, o := range task.Work {
		o.Success, o.Finished = success, e.Time
		if r := t.Plans[task.Plan]; r != nil {
			o.Strategy = r.Strategy
		}
		y.Outcomes = append(y.Outcomes, *o)
	}
	return y
}
