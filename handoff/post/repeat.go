package post

import (
	"os"
	"strings"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/archive"
)

// archived reports whether a letter was sent before, and has been archived since.
func (o *Office) archived(l letter) bool {
	index, err := archive.Open(o.Team.Project)
	if err != nil {
		return false // sf-queue reports the damage
	}
	defer index.Close()
	sent := l.from.Path(handoff.Sent, l.Name())
	if !index.Had(sent) {
		return false
	}
	content, err := os.ReadFile(l.Path)
	return err == nil && index.Has(index.MarkOf(sent, content))
}

// repeats reports whether the named mail may have left this outbox before. Of
// one priority, new mail sorts after all that went before it.
func (b *box) repeats(name string) bool {
	priority, _, _ := strings.Cut(name, "_")
	if name <= b.newest[priority] || len(priority) != 2 {
		return true
	}
	first := b.newest[priority] == ""
	b.newest[priority] = name
	return first && !handoff.SettledAt(b.Path(handoff.Outbox, name)).IsZero() // unless it is just written
}

// has reports whether a member's inbox has, or has had, the named mail. Only a
// second try can find it there. Mail moves from new to in process to completed,
// so looking in that order cannot miss it.
func (o *Office) has(m *handoff.Member, name string, again bool) bool {
	if !again && !o.recovering {
		return false
	}
	b := o.byRole[m.Name]
	return b.Find(name) != "" || exists(b.Path(handoff.Completed, name)) || o.inFinishedBatch(b, name)
}

// inFinishedBatch reads each completed batch once, however often it is asked.
func (o *Office) inFinishedBatch(b *box, name string) bool {
	if o.finished == nil {
		o.finished = map[*box]*history{}
	}
	h := o.finished[b]
	if h == nil {
		h = &history{names: map[string]bool{}}
		o.finished[b] = h
	}
	if stamp := handoff.SettledAt(b.Path(handoff.Completed)); stamp.IsZero() || !stamp.Equal(h.stamp) {
		h.stamp = stamp
		_, batches, _ := handoff.List(b.Path(handoff.Completed))
		for _, batch := range batches {
			if !h.names[batch] {
				names, _, _ := handoff.List(b.Path(handoff.Completed, batch))
				for _, n := range append(names, batch) {
					h.names[n] = true
				}
			}
		}
	}
	return h.names[name]
}

// history is the names of a mailbox's completed batches and of their items.
type history struct {
	stamp time.Time
	names map[string]bool
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
