package conduct

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/tools/plan"
)

const notHandedOn = "its last holder did not hand it on"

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
		if e.Type == journal.Completed && c.isRunning(e.Task) {
			c.handing = append(c.handing, e.Role)
		}
	}
}

// follow moves a run past one event.
func (c *Conductor) follow(r *run, e journal.Event) {
	if e.Type == plan.Event && e.ID == r.Plan.Name {
		r.reach(e)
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
		if !descendsFromBrief(e) {
			return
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
		switch {
		case e.Kind == handoff.Final:
			record.State, record.Reason, record.Commit, r.landed = plan.Landed, "", e.Commit, e.Commit
		case record.State == plan.Running && c.book.Tasks[e.Task] == nil: // a namesake has outlasted it, and no Ended follows
			record.Fail(cmp.Or(record.Reason, notHandedOn))
		}
	case journal.Failed:
		record.Reason, record.Commit = fmt.Sprintf("%s gave it up: %s", e.From, e.Text), e.Commit
	case journal.Ended:
		record.Fail(cmp.Or(record.Reason, notHandedOn))
	case journal.Cancelled:
		if e.From != "" {
			return // late mail of an earlier attempt
		}
		record.Commit = ""
		record.Fail("it was cancelled")
	default:
		return
	}
	r.advanced = true
}

// descendsFromBrief tells the handoffs of a plan's task from notes, and from those
// of an ordinary task that a role has begun under the same name.
func descendsFromBrief(e journal.Event) bool {
	var d ledger.Details
	return json.Unmarshal(e.Data, &d) == nil && strings.HasSuffix(d.Origin, "_from_"+handoff.Swarm)
}
