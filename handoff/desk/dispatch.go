package desk

import (
	"slices"
	"strings"

	"swarmforge/handoff"
	"swarmforge/internal/git"
)

// parcel is the mail that one command sends, all on one commit.
type parcel struct {
	mail    []*handoff.Message
	answers []handoff.Item // the items in process that it hands on
	commit  string
	own     []git.Commit
	// whole is set if nothing stays in process, so that own is accounted for.
	whole bool
}

// Inspection is a git handoff that is about to be sent.
type Inspection struct {
	Mail    []*handoff.Message // one for each task, and any copies
	Answers []handoff.Item     // the items in process that it hands on
	Commit  string
	Own     []string // the role's own commits, merges too, oldest first
	Orders  handoff.Orders
	// Clean is set if the checkout is known to be at Commit, with nothing uncommitted.
	Clean bool
}

// dispatch sends a parcel that passes inspection.
func (d *Desk) dispatch(p parcel) error {
	if err := d.inspect(p); err != nil {
		return err
	}
	return d.post(p)
}

func (d *Desk) inspect(p parcel) error {
	if err := checkCount(p.own); err != nil {
		return err
	}
	if d.Inspect == nil {
		return nil
	}
	return d.Inspect(Inspection{p.mail, p.answers, p.commit, hashes(p.own), d.orders, p.commit == d.cleanAt})
}

// post sends a parcel.
func (d *Desk) post(p parcel) error {
	rewritten, err := d.rewritten(p.own)
	if err != nil {
		return err
	}
	var tasks, staged []string
	for _, m := range p.mail {
		if task := m.Get(handoff.Task); !slices.Contains(tasks, task) {
			tasks = append(tasks, task)
			if err := d.repo().SetRef(handoff.TaskRef(task), m.Get(handoff.Commit)); err != nil {
				return err
			}
		}
	}
	commits, shared := hashes(nonMerges(p.own)), rewritten
	if len(tasks) > 1 || !p.whole {
		commits, shared = nil, commits
	}
	for i, m := range p.mail {
		m.Set(handoff.Commits, strings.Join(commits, " ")).Set(handoff.Shared, strings.Join(shared, " "))
		if m.Get(handoff.Kind) == handoff.Copy {
			m.Set(handoff.Origin, p.mail[i-1].TaskOrigin())
		}
		name, err := d.box().Stage(m, d.Now())
		if err != nil {
			return err
		}
		staged = append(staged, name)
	}

	next := d.state
	next.Sent = sent{Task: tasks[0], Commit: p.commit, To: p.mail[0].Get(handoff.To), Name: staged[0]}
	if p.whole {
		next.markAt(p.commit)
	}
	return d.commit(next, staged, p.answers)
}

// commit sends staged mail exactly once, and moves on to the next state. Until
// that is saved, a crash sends none of it; after that, the next command sends
// whatever is left.
func (d *Desk) commit(next state, staged []string, answers []handoff.Item) error {
	before := d.state
	d.state = next
	d.state.Staged, d.state.Stuck, d.state.Stopped = staged, Obstacle{}, Obstacle{}
	for _, it := range answers {
		d.state.Forwarded = append(d.state.Forwarded, it.Name())
	}
	if err := d.save(); err != nil {
		d.state = before
		return err
	}
	return d.publish()
}
