package post

import (
	"os"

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
