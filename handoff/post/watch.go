package post

import (
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"swarmforge/handoff"
)

// watched are the folders whose events are worth having. The others can hold
// many files, each of which would cost a descriptor on macOS.
var watched = []handoff.Folder{handoff.Outbox, handoff.Requests, handoff.InProcess, handoff.Desks}

// watch gathers file events. They are hints: Rescan finds what they miss.
type watch struct {
	watcher *fsnotify.Watcher
	mu      sync.Mutex
	changed map[string]bool // folders
}

// Watch calls poke, from another goroutine, whenever a Step has something to
// do. It returns the function that ends the watch.
func (o *Office) Watch(poke func()) (stop func(), err error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &watch{watcher: watcher, changed: map[string]bool{}}
	o.watch = w
	for _, b := range o.boxes {
		w.add(b)
	}
	go func() {
		for {
			select {
			case e, ok := <-watcher.Events:
				if !ok {
					return
				}
				if dir := filepath.Dir(e.Name); matters(e, filepath.Base(dir)) {
					w.mu.Lock()
					w.changed[dir] = true
					w.mu.Unlock()
					poke()
				}
			case <-watcher.Errors: //nolint:errcheck // lost events, which the rescan makes up for
			}
		}
	}()
	return func() { _ = watcher.Close() }, nil
}

// matters leaves out half-written files and the echo of the office's own moves.
func matters(e fsnotify.Event, folder string) bool {
	ours := folder == string(handoff.Outbox) || folder == string(handoff.Requests)
	return filepath.Base(e.Name)[0] != '.' && (!ours || e.Has(fsnotify.Create|fsnotify.Write))
}

func (w *watch) add(b *box) {
	if w == nil {
		return
	}
	for _, f := range watched {
		_ = w.watcher.Add(b.Path(f))
	}
}

// mark flags the mailboxes in which something happened.
func (w *watch) mark(boxes []*box) {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for dir := range w.changed {
		parent, folder := filepath.Split(dir)
		if folder == filepath.Base(string(handoff.InProcess)) {
			parent = filepath.Dir(filepath.Clean(parent))
		}
		if i := slices.IndexFunc(boxes, func(b *box) bool { return b.Dir == filepath.Clean(parent) }); i < 0 {
			continue
		} else if folder == string(handoff.Outbox) {
			boxes[i].outgoing = true
		} else {
			boxes[i].inside = true
		}
	}
	clear(w.changed)
}

// Rescan has the next Step look at every mailbox that has changed, whether or
// not an event said so, and try again what could not be done.
func (o *Office) Rescan() {
	for _, b := range o.boxes {
		var stamps []time.Time
		for _, f := range []handoff.Folder{handoff.Outbox, handoff.Requests, handoff.New, handoff.InProcess, handoff.Failed, handoff.Held} {
			stamps = append(stamps, handoff.SettledAt(b.Path(f)))
		}
		if slices.ContainsFunc(stamps, time.Time.IsZero) || !slices.EqualFunc(stamps, b.stamps, time.Time.Equal) {
			b.stamps, b.outgoing, b.inside = stamps, true, true
			o.reconsider = o.reconsider || len(o.Book.Held) > 0
			o.watch.add(b) // the folders may have been made anew
		}
	}
	o.retryTroubles()
	o.recheckBranches()
	o.flagStranded()
}
