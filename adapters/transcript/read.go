package transcript

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"time"
)

// batchSize bounds the memory that reading a log of any size takes.
const batchSize = 1024

// Cursor is how far a log has been read. The zero value is its start. Callers
// keep it between reads, as JSON if they like.
type Cursor struct {
	// Offset is in bytes, or for a database the time of the last change read.
	Offset int64  `json:"offset"`
	Seal   uint64 `json:"seal"`
	Stamp  stamp  `json:"stamp"`
	// Skipped counts lines past MaxLine that may have held a response.
	Skipped int `json:"skipped,omitempty"`
	State
}

// stamp is a log's size and time of change when it was last read to its end.
type stamp [2]int64

// Wanted says whether a conversation is to be read beyond its head.
type Wanted func(Conversation) bool

// Read passes the responses that a log has gained to yield, and moves the
// cursor past them. A log that was cut short or replaced is read again from
// its start; one that is gone yields nothing. A Batch may be empty, if only
// its Conversation changed, and its Usage is valid only during the call.
func (s *Source) Read(log Log, c *Cursor, wanted Wanted, yield func(Batch)) error {
	var batch Batch
	flush := func() {
		if batch.ID != "" {
			yield(batch)
		}
		batch.Usage = batch.Usage[:0]
	}
	err := s.scan(log, c, scanner{query: s.spec.Query, wanted: wanted, visit: func(p *parser, l logLine) {
		if p.Conversation.ID != batch.ID || len(batch.Usage) == batchSize {
			flush()
		}
		batch.Conversation = p.Conversation
		if l.rule == nil {
			return
		}
		u, ok := p.usage(l.rule, l.place, l.written)
		if !ok {
			return
		}
		if n := len(batch.Usage); n > 0 && batch.Usage[n-1].Key == u.Key {
			batch.Usage[n-1] = u
		} else {
			batch.Usage = append(batch.Usage, u)
		}
	}})
	flush()
	return err
}

// scanner is what a reader of logs wants to see.
type scanner struct {
	query  string // if the log is a database
	all    bool   // every line, and not just those that counting needs
	wanted Wanted
	visit  func(*parser, logLine)
}

type logLine struct {
	text    []byte
	rule    *usage
	place   int64
	written time.Time // at the latest
}

// scan visits the new lines of a log's wanted conversations, after their head.
func (s *Source) scan(log Log, c *Cursor, sc scanner) (err error) {
	switch {
	case s.spec.Query != "":
		err = s.scanDatabase(log, c, sc)
	case !c.Known || sc.wanted(c.Conversation):
		err = s.scanFile(log, c, sc)
	}
	if err == nil {
		return nil
	}
	if _, gone := os.Stat(log.Path); errors.Is(gone, fs.ErrNotExist) {
		return nil
	}
	return fmt.Errorf("read %s: %w", log.Path, err)
}

func (s *Source) scanFile(log Log, c *Cursor, sc scanner) error {
	info, err := os.Stat(log.Path)
	if err != nil {
		return err
	}
	now := stamp{info.Size(), info.ModTime().UnixNano()}
	if now == c.Stamp || !info.Mode().IsRegular() {
		return nil
	}
	f, err := os.Open(log.Path)
	if err != nil {
		return err
	}
	defer f.Close()
	if c.Offset < 0 || c.Offset > 0 && seal(f, c.Offset) != c.Seal {
		*c = Cursor{}
	}

	p := newParser(s.grammar, &c.State)
	rest := io.NewSectionReader(f, c.Offset, math.MaxInt64-c.Offset)
	c.Offset, err = eachLine(rest, c.Offset, func(line []byte, at int64, whole bool) bool {
		if !whole {
			if p.pick(line, p.values, true) != dropped {
				c.Skipped++
			}
			return true
		}
		l := logLine{text: line, place: at, written: info.ModTime()}
		if p.load(line) {
			l.rule = p.rule()
			if !c.Known && (p.head() || l.rule != nil) {
				s.complete(&c.Conversation, log)
				if c.Known = true; !sc.wanted(c.Conversation) {
					now = stamp{} // so that it is read if it is wanted later
					return false
				}
			}
			p.note()
		} else if !sc.all {
			return true
		}
		if c.Known {
			sc.visit(p, l)
		}
		return true
	})
	c.Seal = seal(f, c.Offset)
	if err == nil {
		c.Stamp = now
	}
	return err
}
