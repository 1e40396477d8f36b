// Package lock gives processes turns through files. The kernel frees a lock
// when its holder dies, so none is ever stale.
package lock

import (
	"context"
	"fmt"
	"os"
	"time"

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

// Share takes a lock that others may share, and that keeps Take waiting.
func Share(path string) (release func(), err error) {
	l := flock.New(path)
	if err := l.RLock(); err != nil {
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

// Within waits no longer than patience for the lock on a file or folder that
// exists, and returns nil if it cannot be had. It writes nothing.
func Within(path string, patience time.Duration) (release func()) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	l := flock.New(path, flock.SetFlag(os.O_RDONLY))
	if ok, _ := l.TryLockContext(ctx, 5*time.Millisecond); !ok {
		return nil
	}
	return func() { _ = l.Close() }
}

// Held reports whether some process has taken the lock. It writes nothing.
func Held(path string) bool { return refuses(path, (*flock.Flock).TryRLock) }

// Shared reports whether some process shares the lock. It writes nothing.
func Shared(path string) bool {
	// Another caller's probe looks like a holder, but not like one that shares.
	return refuses(path, (*flock.Flock).TryLock) && !Held(path) && refuses(path, (*flock.Flock).TryLock)
}

func refuses(path string, try func(*flock.Flock) (bool, error)) bool {
	l := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer l.Close()
	free, err := try(l)
	return err == nil && !free
}
