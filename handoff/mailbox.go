package handoff

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"swarmforge/internal/durable"
	"swarmforge/internal/project"
	"swarmforge/internal/text"
)

// Folder is a part of a mailbox. Where a file lies is its state.
type Folder string

// SwarmForge's folders.
const (
	Staging   Folder = "outbox/tmp"
	Outbox    Folder = "outbox"
	Sent      Folder = "sent"
	Failed    Folder = "failed"
	New       Folder = "inbox/new"
	InProcess Folder = "inbox/in_process"
	Completed Folder = "inbox/completed"
)

// Our folders.
const (
	Arriving Folder = "inbox/tmp" // copies that the daemon is still writing
	Held     Folder = "held"      // sent mail that waits for something
	Requests Folder = "requests"  // for the daemon
	Replies  Folder = "replies"   // from it
	Desks    Folder = "desk"      // what each role remembers between commands
)

// Endings and beginnings of the names in a folder.
const (
	Ext         = ".handoff"
	ReasonExt   = ".reason"
	BatchPrefix = "batch_"
)

// Mailbox is one role's view of a mailbox folder, which the roles that work in
// one checkout share.
type Mailbox struct {
	Dir    string
	Role   string
	Shared bool
	// last is the conf's last role.
	last string
}

// Item is a piece of mail and its file.
type Item struct {
	Path string
	*Message
}

// Name returns the name of the item's file.
func (it Item) Name() string { return filepath.Base(it.Path) }

// Path returns a folder of the mailbox, or a file in it.
func (b Mailbox) Path(f Folder, name ...string) string {
	return filepath.Join(append([]string{b.Dir, string(f)}, name...)...)
}

// Make creates whatever is missing of the mailbox.
func (b Mailbox) Make() error {
	if err := project.Shelter(filepath.Dir(b.Dir)); err != nil {
		return fmt.Errorf("open the mailbox of %s: %w; run `swarm` to restore its worktree", b.Role, err)
	}
	for _, f := range []Folder{Staging, Sent, Failed, New, InProcess, Completed, Arriving, Held, Requests, Replies, Desks} {
		if err := os.MkdirAll(b.Path(f), 0o700); err != nil {
			return err
		}
	}
	return nil
}

// Names returns the mail in a folder, in the order of work.
func (b Mailbox) Names(f Folder) ([]string, error) {
	names, _, err := List(b.Path(f))
	return names, err
}

// List returns the sorted names of the mail and of the batches in dir. A folder
// that does not exist is empty.
func List(dir string) (mail, batches []string, err error) {
	mail, batches, err = ListUnsorted(dir)
	slices.Sort(mail)
	slices.Sort(batches)
	return mail, batches, err
}

// ListUnsorted is List in no order.
func ListUnsorted(dir string) (mail, batches []string, err error) {
	f, err := os.Open(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	if err != nil {
		return nil, nil, err
	}
	defer f.Close()
	names, err := f.Readdirnames(0)
	for _, name := range names {
		switch {
		case strings.HasPrefix(name, "."):
		case strings.HasSuffix(name, Ext):
			mail = append(mail, name)
		case strings.HasPrefix(name, BatchPrefix):
			batches = append(batches, name)
		}
	}
	return mail, batches, err
}

// SettledAt returns when a folder last changed, or zero if that is too recent to
// prove that it has not changed again.
func SettledAt(dir string) time.Time {
	info, err := os.Stat(dir)
	if err != nil || time.Since(info.ModTime()).Abs() < 2*time.Second {
		return time.Time{}
	}
	return info.ModTime()
}

// Read reads the mail at path.
func Read(path string) (Item, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return Item{Path: path}, err
	}
	if !info.Mode().IsRegular() {
		return Item{Path: path}, errors.New("it is not a plain file")
	}
	content, err := text.ReadFile(path, MaxSize)
	if err != nil {
		return Item{Path: path}, err
	}
	m, err := Parse(content)
	return Item{path, m}, err
}

// Read reads mail that is to be carried or worked. It marks a terminal broadcast
// that SwarmForge wrote, which only its sender and recipients tell from work.
func (b Mailbox) Read(path string) (Item, error) {
	it, err := Read(path)
	if err == nil && it.IsGit() && it.Get(Trail) == "" && it.Get(From) == b.last && len(it.List(To)) > 1 {
		it.Set(NonForwarding, "true")
	}
	return it, err
}

// Owns reports whether a message in the inbox is for this role.
func (b Mailbox) Owns(m *Message) bool {
	if recipient := m.Get(Recipient); recipient != "" {
		return !b.Shared || recipient == b.Role
	}
	return !b.Shared || slices.Contains(m.List(To), b.Role)
}

// Fail moves mail that cannot be worked or delivered to the failed folder, with
// the reason beside it.
func (b Mailbox) Fail(path string, reason error) error {
	to := b.Path(Failed, filepath.Base(path))
	// On a full disk the mail must still get out of the way.
	_ = durable.WriteCache(to+ReasonExt, []byte(reason.Error()+"\n"))
	return durable.Rename(path, to)
}

// Reason returns why the named mail failed.
func (b Mailbox) Reason(name string) string {
	reason, err := text.ReadFile(b.Path(Failed, name+ReasonExt), MaxSize)
	if err != nil {
		return "no reason was recorded"
	}
	return text.Line(reason)
}
