// Package keeper is the daemon's part of the memory. It follows the journal on a
// goroutine of its own, and is the only writer of the store.
package keeper

import (
	"context"
	"runtime/debug"
	"sync"
	"time"

	"swarmforge/handoff"
)

// retryAfter is how long the keeper waits after a failure.
const retryAfter = time.Minute

// Keeper keeps one team's memory.
type Keeper struct {
	Team   *handoff.Team
	Getenv func(string) string // finds the agents' logs
	Now    func() time.Time

	due  chan struct{}
	stop context.CancelFunc
	done sync.WaitGroup

	mu  sync.Mutex
	err error
}

// Start has the keeper catch up at once and after each Nudge, until Close. It
// calls changed whenever Err may have.
func (k *Keeper) Start(changed func()) {
	ctx, stop := context.WithCancel(context.Background())
	k.due, k.stop = make(chan struct{}, 1), stop
	k.done.Go(func() {
		for ctx.Err() == nil {
			var retry <-chan time.Time
			err := k.CatchUp(ctx)
			if err != nil {
				retry = time.After(retryAfter)
			}
			k.mu.Lock()
			before := k.err
			k.err = err
			k.mu.Unlock()
			if before != nil || err != nil {
				changed()
			}
			select {
			case <-k.due:
			case <-retry:
			case <-ctx.Done():
			}
		}
	})
}

// Nudge says that there is something to catch up with. It never waits.
func (k *Keeper) Nudge() {
	select {
	case k.due <- struct{}{}:
	default:
	}
}

// Err returns why the last try failed, or nil.
func (k *Keeper) Err() error {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.err
}

// Close stops a keeper that was started. The next one does what is left.
func (k *Keeper) Close() {
	k.stop()
	k.done.Wait()
}

// shrink hands back what a long catching up took, since the daemon lives on.
func shrink(bytesRead int64) {
	if bytesRead > 1<<20 {
		debug.FreeOSMemory()
	}
}
