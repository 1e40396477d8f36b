package history

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"swarmforge/handoff"
	"swarmforge/handoff/archive"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/internal/lock"
)

// Export writes a swarm's whole history as lines of JSON: {"event": ...} for each
// of the journal, and then {"mail": ...} for each file, archived or not.
// The secrets in mail are replaced, as they are in the journal already.
func Export(team *handoff.Team, out io.Writer, maskerOf func(...string) *strings.Replacer) error {
	release, err := lock.Share(lockPath(team))
	if err != nil {
		return err
	}
	defer release()
	index, err := archive.Open(team.Project)
	if err != nil {
		return err
	}
	defer index.Close()

	w := bufio.NewWriter(out) // it keeps its first error for Flush
	mail := &maskedMail{lines: json.NewEncoder(w), maskerOf: maskerOf}
	// A sound line is copied, which takes a fraction of the time to decode and encode it.
	_, err = journal.Lines(ledger.JournalPath(team.Project), 0, func(line []byte) {
		if line[0] == '{' && gjson.ValidBytes(line) {
			fmt.Fprintf(w, "{\"event\":%s}\n", line[:len(line)-1])
		}
	})
	for _, name := range index.Volumes {
		err = errors.Join(err, unpack(archive.Dir(team.Project, name), mail))
	}
	// In the order in which mail moves, so that none is missed meanwhile.
	for _, folder := range []handoff.Folder{handoff.Outbox, handoff.Held, handoff.Sent, handoff.New, handoff.InProcess, handoff.Completed, handoff.Failed} {
		files, unlisted := list(team, folder)
		err = errors.Join(err, unlisted)
		for _, f := range files {
			if content, ok := f.read(); ok && (!index.Clearing || !index.Has(index.MarkOf(f.path, content))) {
				mail.add(f.record(team.Project.Root, content).Mail)
			}
		}
	}
	mail.flush()
	return errors.Join(err, w.Flush())
}

func unpack(path string, mail *maskedMail) error {
	f, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("%w; the export lacks its mail", err)
	}
	defer f.Close()
	r, err := gzip.NewReader(f)
	for lines := json.NewDecoder(r); err == nil; {
		var record mailRecord
		if err = lines.Decode(&record); err == nil {
			mail.add(record.Mail)
		}
	}
	if r == nil || !errors.Is(err, io.EOF) {
		return fmt.Errorf("unpack %s: %w; the export lacks some of its mail", path, err)
	}
	return nil
}
