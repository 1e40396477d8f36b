// Package durable writes and moves files so that a crash leaves either the
// old state or the new one.
package durable

import (
	"errors"
	"os"
	"path/filepath"
)

// Crash is called, if set, before each change that this package makes to the
// disk. Tests set it to stop a program at every one of them.
var Crash func()

func step() {
	if Crash != nil {
		Crash()
	}
}

// Create writes a file in place and syncs its content. A crash may leave it
// torn, so it suits a file that a later rename will publish.
func Create(path string, data []byte) error {
	step()
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	return fill(f, data, true)
}

// WriteFile replaces the file at path, and returns once that is on disk.
func WriteFile(path string, data []byte) error {
	if err := replace(path, data, true); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(path))
}

// WriteCache replaces the file at path without waiting for the disk. Readers
// never see it torn, but a power cut may damage it: use it for what can be
// rebuilt.
func WriteCache(path string, data []byte) error { return replace(path, data, false) }

// Rename moves a file or folder and returns once that is on disk.
func Rename(from, to string) error {
	if err := Move(from, to); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(to))
}

// Move is Rename without the wait, for callers that sync a folder once after
// many moves.
func Move(from, to string) error {
	step()
	return os.Rename(from, to)
}

// Remove deletes a file without the wait, like Move.
func Remove(path string) error {
	step()
	return os.Remove(path)
}

// Append adds data to an open log and returns once it is on disk.
func Append(f *os.File, data []byte) error {
	step()
	if _, err := f.Write(data); err != nil {
		return err
	}
	return f.Sync()
}

// SyncDir waits until the folder's entries are on disk.
func SyncDir(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

func replace(path string, data []byte, sync bool) error {
	step()
	f, err := os.CreateTemp(filepath.Dir(path), ".tmp-*")
	if err != nil {
		return err
	}
	if err := fill(f, data, sync); err != nil {
		return err
	}
	if err := Move(f.Name(), path); err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	return nil
}

// fill writes and closes f, and removes it if that fails.
func fill(f *os.File, data []byte, sync bool) error {
	_, err := f.Write(data)
	if err == nil && sync {
		err = f.Sync()
	}
	if err = errors.Join(err, f.Close()); err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	return nil
}
