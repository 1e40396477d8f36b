package transcript

import (
	"encoding/json"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"swarmforge/internal/run"
)

const (
	queryTimeout = time.Minute
	// overlap is how far back a query looks again, because a row may be
	// committed after one that is stamped later.
	overlap = 30 * time.Second
)

// scanDatabase treats the rows of a query as the lines of a log. Each is an
// object that names its conversation and says when it "changed". SQLite is
// left to a sibling program, since it would slow the start of every command.
func (s *Source) scanDatabase(log Log, c *Cursor, sc scanner) error {
	info, err := os.Stat(log.Path)
	if err != nil {
		return err
	}
	now := stamp{info.Size(), info.ModTime().UnixNano()}
	if wal, err := os.Stat(log.Path + "-wal"); err == nil && wal.Size() > 0 {
		now = stamp{now[0] + wal.Size(), max(now[1], wal.ModTime().UnixNano())}
	}
	folders, _ := json.Marshal(log.Folders) // strings cannot fail
	if asked := xxhash.Sum64(folders); asked != c.Seal {
		*c = Cursor{Seal: asked}
	}
	if now == c.Stamp || sc.query == "" {
		return nil
	}
	program := s.opts.SQLite
	if program == "" {
		if program, err = run.Sibling("swarm-sqlite"); err != nil {
			return err
		}
	}

	rows, out := io.Pipe()
	since := strconv.FormatInt(c.Offset-overlap.Milliseconds(), 10)
	query := run.Cmd{Args: []string{program, log.Path, sc.query, string(folders), since}, Stdout: out, Timeout: queryTimeout}
	go func() { out.CloseWithError(query.Run()) }()

	latest := c.Offset
	p := newParser(s.grammar, &State{})
	_, err = eachLine(rows, 0, func(row []byte, _ int64, whole bool) bool {
		*p.State = State{}
		if !whole || !p.load(row) {
			return true
		}
		changed := gjson.GetBytes(row, "changed").Int()
		latest = max(latest, changed)
		if p.head() && sc.wanted(p.Conversation) {
			sc.visit(p, logLine{text: row, rule: p.rule(), place: changed, written: time.UnixMilli(changed)})
		}
		return true
	})
	if err == nil {
		c.Offset, c.Stamp = latest, now
	}
	return err
}
