package history

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"swarmforge/handoff"
	"swarmforge/handoff/archive"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/durable"
	"swarmforge/internal/lock"
	"swarmforge/internal/text"
	"swarmforge/tools/queue"
)

// Archived says what Archive did, or would do.
type Archived struct {
	DryRun bool   `json:"dry_run"`
	Files  int    `json:"files"`
	Bytes  int    `json:"bytes"`
	Volume string `json:"volume,omitempty"`
	// Kept counts the finished mail that stays, since open work may need it.
	Kept int `json:"kept"`
}

// Print says it in a line.
func (a Archived) Print(w io.Writer) error {
	said := "Nothing to archive."
	switch size := (a.Bytes + 1023) >> 10; {
	case a.Files > 0 && a.DryRun:
		said = fmt.Sprintf("Would archive %s (%d KB).", plural(a.Files, "file"), size)
	case a.Files > 0:
		said = fmt.Sprintf("Archived %s (%d KB) in %s.", plural(a.Files, "file"), size, text.Line(a.Volume))
	}
	if a.Kept > 0 {
		said += fmt.Sprintf(" Left in place, for open work: %d.", a.Kept)
	}
	_, err := fmt.Fprintln(w, said)
	return err
}

// Archive moves finished mail out of the mailboxes into one compressed volume.
// The journal, from which every other total comes, is left as it is.
//
// It writes the volume, commits it in the index, removes the files, and notes
// that in the index. A crash between any two leaves every count right, and the
// next run goes on from there. The swarm may be running.
func Archive(team *handoff.Team, dryRun bool) (Archived, error) {
	release, err := lock.Take(lockPath(team))
	if err != nil {
		return Archived{}, err
	}
	defer release()
	index, err := archive.Open(team.Project)
	if err != nil {
		return Archived{}, err
	}
	defer index.Close()
	v, err := gather(team, index)
	if v.DryRun = dryRun; err != nil || dryRun || len(v.paths) == 0 && !index.Clearing {
		return v.Archived, err
	}

	if err := os.MkdirAll(archive.Dir(team.Project), 0o700); err != nil {
		return Archived{}, err
	}
	if v.Files > 0 {
		name := fmt.Sprintf("mail-%04d.jsonl.gz", len(index.Volumes)+1)
		v.Volume, index.Volumes, index.Clearing = archive.Dir(team.Project, name), append(index.Volumes, name), true
		if err := errors.Join(durable.SyncDir(team.Project.State()), durable.WriteFile(v.Volume, v.data.Bytes())); err != nil {
			return Archived{}, fmt.Errorf("archive: %w; no mail was moved", err)
		}
		if err := index.Replace(v.marks); err != nil {
			return Archived{}, fmt.Errorf("archive: %w; no mail was moved", err)
		}
	}
	if err := remove(v.paths); err != nil {
		return Archived{}, fmt.Errorf("archive: %w; nothing is lost, run `swarm archive` again", err)
	}
	index.Clearing = false
	return v.Archived, index.Replace(v.marks)
}

func lockPath(team *handoff.Team) string { return team.Project.State("archive.lock") }

// volume is mail on its way into the archive.
type volume struct {
	Archived
	data  bytes.Buffer
	marks []archive.Mark
	paths []string // to remove, those that an earlier run left included
}

// gather packs the mail that may go, and counts it in the index's summary.
func gather(team *handoff.Team, index *archive.Index) (*volume, error) {
	v := &volume{}
	// The files are listed first, so that what needs any of them is known by then.
	finished, err := list(team, handoff.Sent, handoff.Completed)
	if err != nil {
		return v, err
	}
	needed, err := openWork(team)
	if err != nil {
		return v, err
	}
	packer, _ := gzip.NewWriterLevel(&v.data, gzip.BestSpeed) // the level is valid
	lines := json.NewEncoder(packer)
	for _, f := range finished {
		content, ok := f.read()
		if !ok {
			continue
		}
		mark := index.MarkOf(f.path, content)
		m, _ := handoff.Parse(string(content)) // finished mail is history even if it is damaged
		switch {
		case index.Has(mark):
			v.paths = append(v.paths, f.path)
		case needed(filepath.Base(f.path), m):
			v.Kept++
		default:
			if err := lines.Encode(f.record(team.Project.Root, content)); err != nil {
				return v, err
			}
			v.paths, v.marks, v.Files, v.Bytes = append(v.paths, f.path), append(v.marks, mark), v.Files+1, v.Bytes+len(content)
			if owner := queue.Owner(team, f.box, f.folder, m); owner != nil && f.folder == handoff.Sent {
				index.Sent[owner.Name]++
			} else if owner != nil {
				index.Done[owner.Name]++
			}
		}
	}
	return v, packer.Close()
}

// openWork returns a test for the finished mail that may still be needed: to
// restore a copy that is unfinished, or to see who has had a letter that is still going out.
func openWork(team *handoff.Team) (func(name string, m *handoff.Message) bool, error) {
	going, err := list(team, handoff.Held, handoff.Failed, handoff.Outbox)
	if err != nil {
		return nil, err
	}
	l, err := ledger.Read(team.Project)
	if err != nil {
		return nil, err
	}
	letters := map[string]bool{}
	for _, f := range going {
		letters[letterOf(filepath.Base(f.path))] = true
	}
	for _, r := range l.Roles {
		for name := range r.Mail {
			letters[letterOf(name)] = true
		}
	}
	return func(name string, m *handoff.Message) bool {
		return letters[letterOf(name)] || m != nil && l.Tasks[m.Get(handoff.Task)] != nil
	}, nil
}

// letterOf returns what the names of a letter and of all its copies begin with.
func letterOf(name string) string {
	letter, _, _ := strings.Cut(strings.TrimSuffix(name, handoff.Ext), "_for_")
	return letter
}

// remove deletes files and the batches that they leave empty, and waits for the disk.
func remove(paths []string) error {
	folders := map[string]bool{}
	for _, path := range paths {
		if err := durable.Remove(path); err != nil {
			return err
		}
		dir := filepath.Dir(path)
		if strings.HasPrefix(filepath.Base(dir), handoff.BatchPrefix) && os.Remove(dir) == nil {
			delete(folders, dir)
			dir = filepath.Dir(dir)
		}
		folders[dir] = true
	}
	var err error
	for dir := range folders {
		err = errors.Join(err, durable.SyncDir(dir))
	}
	return err
}
