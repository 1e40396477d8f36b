package transcript

import (
	"errors"
	"os"
	"slices"
	"time"
)

// Active returns the conversations of a folder that have been written to since
// a time, subagents aside.
func (s *Source) Active(folder string, since time.Time) (active []Conversation, err error) {
	folders := Spellings(folder)
	consider := func(c Conversation) {
		if c.Parent == "" && slices.Contains(folders, c.Folder) && !slices.ContainsFunc(active, func(o Conversation) bool { return o.ID == c.ID }) {
			active = append(active, c)
		}
	}
	logs, err := s.Find(folders)
	for _, log := range logs {
		if !s.writtenSince(log, since) {
			continue
		}
		// Of a file the head is enough; a database has a time on each row.
		sc := scanner{query: s.spec.Query, wanted: func(Conversation) bool { return s.spec.Query != "" }, visit: func(p *parser, l logLine) {
			if !l.written.Before(since) {
				consider(p.Conversation)
			}
		}}
		var c Cursor
		if err = errors.Join(err, s.scan(log, &c, sc)); c.Known {
			consider(c.Conversation)
		}
	}
	return active, err
}

// fileClockLag is how far the time of a file may be behind the clock.
const fileClockLag = 20 * time.Millisecond

// writtenSince reports whether a log may hold something from a time on.
func (s *Source) writtenSince(log Log, since time.Time) bool {
	info, err := os.Stat(log.Path)
	return s.spec.Query != "" || err != nil || info.ModTime().After(since.Add(-fileClockLag))
}
