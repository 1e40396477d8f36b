// Package lock gives processes turns through files. The kernel frees a lock
// when its holder dies, so none is ever stale.
package lock

import (
	"fmt"
	"os"

	"github.com/gofrs/flock"
)

// Take waits for the lock at path and returns the function that frees it.
func Take(path string) (release func(), err error) {
	l := flock.New(path)
	if err := l.Lock(); err != nil {
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return func() { _ = l.Close() }, nil
}

// Try is Take without the wait. It returns nil if the lock cannot be had.
func Try(path string) (release func()) {
	l := flock.New(path)
	if ok, _ := l.TryLock(); !ok {
		return nil
	}
	return func() { _ = l.Close() }
}

// Held reports whether some process holds the lock. It writes nothing.
func Held(path string) bool {
	l := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer l.Close()
	free, err := l.TryRLock()
	return err == nil && !free
}
