package handoff

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"swarmforge/internal/durable"
	"swarmforge/internal/lock"
)

const (
	stampLayout = "20060102T150405Z"
	maxSequence = 999999
	// maxName leaves room in a file name for a recipient's suffix and ReasonExt.
	maxName = 170
)

// Send queues a message and returns its file.
func (b Mailbox) Send(m *Message, now time.Time) (string, error) {
	name, err := b.Stage(m, now)
	if err != nil {
		return "", err
	}
	return b.Path(Outbox, name), b.Publish(name)
}

// Stage gives a message its id and writes it where the daemon does not look.
// It returns the name to Publish.
func (b Mailbox) Stage(m *Message, now time.Time) (string, error) {
	for {
		serial, err := b.serial("serial", now)
		if err != nil {
			return "", err
		}
		m.Set(ID, serial+"_from_"+m.Get(From)).Stamp(CreatedAt, now)
		name := m.Get(Priority) + "_" + m.Get(ID) + "_to_" + strings.Join(m.List(To), "_")
		name = name[:min(len(name), maxName)] + Ext
		// A power cut may have turned the counter back.
		if _, err := os.Lstat(b.Path(Sent, name)); err == nil {
			continue
		}
		if err := durable.Create(b.Path(Staging, name), m.Bytes()); err != nil {
			return "", fmt.Errorf("queue the mail: %w; nothing was sent", err)
		}
		return name, nil
	}
}

// Publish moves staged mail into the outbox. Doing so again changes nothing.
func (b Mailbox) Publish(names ...string) error {
	for _, name := range names {
		if err := durable.Move(b.Path(Staging, name), b.Path(Outbox, name)); err != nil && !os.IsNotExist(err) {
			return err
		}
	}
	return durable.SyncDir(b.Path(Outbox))
}

// LastHanded returns the commit of the role's newest git handoff, or "".
func (b Mailbox) LastHanded() string {
	var paths []string
	for _, f := range []Folder{Sent, Held, Outbox} {
		names, _, _ := ListUnsorted(b.Path(f)) // what cannot be read tells nothing
		for _, name := range names {
			paths = append(paths, b.Path(f, name))
		}
	}
	serial := func(path string) string {
		_, rest, _ := strings.Cut(filepath.Base(path), "_")
		return rest
	}
	slices.SortFunc(paths, func(a, b string) int { return strings.Compare(serial(b), serial(a)) })
	for _, path := range paths {
		if it, err := Read(path); err == nil && it.IsGit() && it.Get(From) == b.Role {
			return it.Get(Commit)
		}
	}
	return ""
}

// serial returns STAMP_SEQ. Each sorts after the counter's last, even if the
// clock has stepped back.
func (b Mailbox) serial(counter string, now time.Time) (string, error) {
	path := filepath.Join(b.Dir, counter)
	release, err := lock.Take(path)
	if err != nil {
		return "", err
	}
	defer release()
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return "", err
	}
	defer f.Close()

	var stamp string
	var seq int
	_, _ = fmt.Fscanf(f, "%s %d", &stamp, &seq) // a new or damaged file starts the count afresh
	last, _ := time.Parse(stampLayout, stamp)
	if seq++; seq > maxSequence {
		seq, last = 1, last.Add(time.Second)
	}
	if now.After(last) {
		last = now
	}
	stamp = last.UTC().Format(stampLayout)
	if _, err := f.WriteAt(fmt.Appendf(nil, "%s %06d\n", stamp, seq), 0); err != nil {
		return "", fmt.Errorf("queue the mail: %w; nothing was sent", err)
	}
	return fmt.Sprintf("%s_%06d", stamp, seq), nil
}
