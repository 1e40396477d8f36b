package transcript

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"
)

// Follower watches a live conversation and its subagents. It is for one
// goroutine.
type Follower struct {
	source  *Source
	folders []string
	since   time.Time
	id      string
	ids     map[string]bool // id and its subagents; nil follows every conversation in the folder
	cursors map[string]*Cursor
	seen    map[uint64]bool
}

// Follow watches the conversation id, held in folder, for events from since
// on. With no id it watches every conversation held there. The log need not
// exist yet. Followers of one Source share what they learn of the other logs.
func (s *Source) Follow(folder, id string, since time.Time) *Follower {
	f := &Follower{
		source: s, id: id, folders: Spellings(folder), since: since.Truncate(time.Millisecond),
		cursors: map[string]*Cursor{}, seen: map[uint64]bool{},
	}
	if id != "" {
		f.ids = map[string]bool{id: true}
	}
	return f
}

// Spellings returns the ways in which a CLI may name a working folder: as
// given, and with its symbolic links resolved.
func Spellings(folder string) []string {
	folder = filepath.Clean(folder)
	if resolved, err := filepath.EvalSymlinks(folder); err == nil && resolved != folder {
		return []string{folder, resolved}
	}
	return []string{folder}
}

// Next returns the events logged since the last call, oldest first and each
// once. With an error it still returns what it could read.
func (f *Follower) Next() ([]Event, error) {
	logs, err := f.source.Find(f.folders)
	var events []Event
	sc := scanner{query: f.source.spec.EventQuery, all: true, wanted: f.wants, visit: func(p *parser, l logLine) {
		events = append(events, f.events(p.Conversation.ID, l)...)
	}}
	// A subagent's log may come before the one that makes it wanted.
	for followed := -1; followed != len(f.ids); {
		followed = len(f.ids)
		for _, log := range logs {
			err = errors.Join(err, f.scan(log, sc))
		}
	}
	slices.SortStableFunc(events, func(a, b Event) int { return a.Time.Compare(b.Time) })
	return events, err
}

// scan keeps a cursor only for a log that matters: some CLIs file thousands of
// other projects' logs in the same place.
func (f *Follower) scan(log Log, sc scanner) error {
	c := f.cursors[log.Path]
	if c == nil {
		if head, ok := f.source.heads.Load(log.Path); ok && !f.wants(head.(Conversation)) {
			return nil
		}
		if f.ids == nil && !f.source.writtenSince(log, f.since) {
			return nil
		}
		c = &Cursor{}
		f.cursors[log.Path] = c
	}
	err := f.source.scan(log, c, sc)
	if c.Known && !f.wants(c.Conversation) {
		f.source.heads.Store(log.Path, c.Conversation)
		delete(f.cursors, log.Path)
	}
	return err
}

func (f *Follower) wants(c Conversation) bool {
	if f.ids == nil {
		return slices.Contains(f.folders, c.Folder)
	}
	if f.ids[c.Parent] {
		f.ids[c.ID] = true
	}
	return f.ids[c.Parent] || c.ID == f.id
}

// events returns those of a line's events that are new. CLIs write a call
// again as it goes on, and a fork copies the calls before it.
func (f *Follower) events(conversation string, l logLine) (events []Event) {
	line := gjson.ParseBytes(l.text)
	at := cmp.Or(instant([]byte(line.Get(f.source.spec.Time).Raw)), l.written)
	if at.Before(f.since) || !json.Valid(l.text) { // which, unlike gjson, bounds the depth
		return nil
	}
	for _, finder := range f.source.events {
		for i, e := range finder.find(line) {
			// Some providers number the calls of each response afresh, so an
			// id alone does not tell two calls apart.
			key := xxhash.Sum64String(fmt.Sprint(e.Kind, at.UnixMilli(), cmp.Or(e.ID, fmt.Sprint(l.place, i))))
			if !f.seen[key] {
				f.seen[key] = true
				e.Time, e.Conversation, e.Waits = at, conversation, slices.Contains(f.source.spec.Waits, e.Tool)
				events = append(events, e)
			}
		}
	}
	return events
}
