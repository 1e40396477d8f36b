package handoff

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"swarmforge/internal/durable"
)

// Work is what a role took at once: one item, or a batch in a folder.
type Work struct {
	Batch string // the batch's folder, or ""
	Items []Item
}

// Tasks returns the names of the tasks that the work gives its role.
func (w Work) Tasks() []string {
	var tasks []string
	for _, it := range w.Items {
		if it.IsWork() && !slices.Contains(tasks, it.Get(Task)) {
			tasks = append(tasks, it.Get(Task))
		}
	}
	return tasks
}

// Waiting yields the role's new mail in the order of work, up to the first
// name that sorts after until, if that is set. What cannot be read is failed.
func (b Mailbox) Waiting(until string) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		names, err := b.Names(New)
		if err != nil {
			yield(Item{}, err)
			return
		}
		for _, name := range names {
			if until != "" && name > until {
				return
			}
			it, ok, err := b.readOwn(b.Path(New, name))
			if (ok || err != nil) && !yield(it, err) {
				return
			}
		}
	}
}

// InProcess returns what the role has taken and not finished. More than one
// Work means that something other than our commands moved mail.
func (b Mailbox) InProcess() ([]Work, error) {
	singles, batches, err := List(b.Path(InProcess))
	if err != nil {
		return nil, err
	}
	var all []Work
	add := func(batch, dir string, names ...string) {
		w := Work{Batch: batch}
		for _, name := range names {
			it, ok, failure := b.readOwn(filepath.Join(dir, name))
			if err = errors.Join(err, failure); ok {
				w.Items = append(w.Items, it)
			}
		}
		if len(w.Items) > 0 {
			all = append(all, w)
		}
	}
	for _, name := range singles {
		add("", b.Path(InProcess), name)
	}
	for _, batch := range batches {
		dir := b.Path(InProcess, batch)
		names, _, failure := List(dir)
		err = errors.Join(err, failure)
		if len(names) == 0 && !b.Shared { // a crash came before its first item
			_ = os.Remove(dir)
		}
		add(dir, dir, names...)
	}
	return all, err
}

// Find returns the file of the named mail if that is new or in process, else "".
func (b Mailbox) Find(name string) string {
	paths := []string{b.Path(New, name), b.Path(InProcess, name)}
	_, batches, _ := List(b.Path(InProcess)) // what cannot be listed is not found
	for _, batch := range batches {
		paths = append(paths, b.Path(InProcess, batch, name))
	}
	for _, path := range paths {
		if _, err := os.Lstat(path); err == nil {
			return path
		}
	}
	return ""
}

// readOwn reads an inbox file, and reports whether it is sound and the role's.
func (b Mailbox) readOwn(path string) (Item, bool, error) {
	it, err := b.Read(path)
	switch {
	case errors.Is(err, fs.ErrNotExist): // the role that shares the folder moved it
		return it, false, nil
	case err != nil:
		return it, false, b.Fail(path, err)
	}
	return it, b.Owns(it.Message), nil
}

// Take moves new mail into process, as a batch or as a single item. An item
// that was cancelled meanwhile is left out.
func (b Mailbox) Take(items []Item, asBatch bool, now time.Time) (Work, error) {
	var w Work
	dir := b.Path(InProcess)
	if asBatch {
		serial, err := b.serial("serial", now)
		if err != nil {
			return w, err
		}
		dir = b.Path(InProcess, BatchPrefix+serial)
		if err := os.Mkdir(dir, 0o700); err != nil {
			return w, err
		}
		w.Batch = dir
	}
	for _, it := range items {
		to := filepath.Join(dir, it.Name())
		if err := durable.Move(it.Path, to); errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return w, err
		}
		w.Items = append(w.Items, Item{to, it.Message})
	}
	return w, stampAll(w.Items, DequeuedAt, now)
}

// Finish moves work to the completed folder, and returns it as it lies there.
func (b Mailbox) Finish(w Work, now time.Time) (Work, error) {
	if err := stampAll(w.Items, CompletedAt, now); err != nil {
		return w, err
	}
	var done Work
	dir := b.Path(Completed)
	if w.Batch != "" {
		dir = b.Path(Completed, filepath.Base(w.Batch))
		done.Batch = dir
		if err := durable.Move(w.Batch, dir); err != nil {
			return w, err
		}
	}
	for _, it := range w.Items {
		to := filepath.Join(dir, it.Name())
		if w.Batch == "" {
			if err := durable.Move(it.Path, to); err != nil {
				return w, err
			}
		}
		done.Items = append(done.Items, Item{to, it.Message})
	}
	return done, durable.SyncDir(b.Path(Completed))
}

func stampAll(items []Item, key string, now time.Time) error {
	for _, it := range items {
		if err := durable.WriteFile(it.Path, it.Stamp(key, now).Bytes()); err != nil {
			return err
		}
	}
	return nil
}
