package ledger

import (
	"os"

	"swarmforge/internal/durable"
	"swarmforge/internal/journal"
	"swarmforge/internal/project"
)

// JournalPath returns the file of a project's journal.
func JournalPath(p project.Project) string { return p.State("journal.jsonl") }

func snapshotPath(p project.Project) string { return p.State("ledger.json") }

// Read returns a project's present state: the last snapshot, and what the
// journal has added since. Without a sound snapshot it reads the whole journal.
func Read(p project.Project) (*Ledger, error) {
	l := newLedger()
	if err := durable.ReadJSON(snapshotPath(p), l); err != nil {
		l = newLedger()
	} else if info, err := os.Stat(JournalPath(p)); err != nil || info.Size() < l.Offset {
		l = newLedger()
	}
	return l, l.Follow(p, nil)
}

// Follow brings the ledger up to the journal's end, and shows each new event
// to visit, if that is set.
func (l *Ledger) Follow(p project.Project, visit func(journal.Event)) (err error) {
	l.Offset, err = journal.Read(JournalPath(p), l.Offset, nil, func(e journal.Event) {
		l.apply(e)
		if visit != nil {
			visit(e)
		}
	})
	return err
}
