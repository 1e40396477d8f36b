package post

import (
	"os"
	"path/filepath"
	"strings"

	"swarmforge/handoff"
	"swarmforge/internal/durable"
)

// restore refills a mailbox that was made anew, as when its worktree was
// removed. Its unfinished mail comes again from the senders' sent folders.
func (o *Office) restore(b *box) error {
	known := filepath.Join(b.Dir, "known")
	if exists(known) {
		return nil
	}
	for _, m := range b.members {
		for name := range o.Book.Role(m.Name).Mail {
			sentAs := strings.Replace(name, "_for_"+m.Name+handoff.Ext, handoff.Ext, 1)
			for _, from := range o.boxes {
				it, err := handoff.Read(from.Path(handoff.Sent, sentAs))
				if err != nil || o.has(m, name, true) {
					continue
				}
				it.Set(handoff.Recipient, m.Name).Stamp(handoff.EnqueuedAt, o.Now())
				if err := durable.WriteFile(b.Path(handoff.New, name), it.Bytes()); err != nil {
					return err
				}
				o.Book.Role(m.Name).Mail[name].Taken = false
			}
		}
	}
	return os.WriteFile(known, nil, 0o600)
}
