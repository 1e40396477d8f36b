package desk

import (
	"cmp"
	"os"
	"slices"
	"time"

	"swarmforge/handoff"
	"swarmforge/internal/lock"
)

// Glance is what the daemon can tell of a desk without sitting at it.
type Glance struct {
	// Working is set while one of the role's commands runs.
	Working bool
	// Seen is when one last started or ended.
	Seen      time.Time
	Forwarded []string
	Stuck     Obstacle
	// Unfinished is set if a crash kept a handoff from the outbox.
	Unfinished bool
	// Result is set if a slow command's output waits to be read.
	Result bool
}

// Look returns a Glance at the desk of a mailbox's role.
func Look(b handoff.Mailbox) Glance {
	info, err := os.Stat(lockPath(b))
	if err != nil {
		return Glance{}
	}
	working := Working(b)
	s, _ := readState(b) // the role's own next command reports a damaged file
	return Glance{
		Working: working, Seen: info.ModTime(), Forwarded: s.Forwarded, Stuck: cmp.Or(s.Stuck, s.Stopped), Result: s.Result != "",
		Unfinished: !working && slices.ContainsFunc(s.Staged, func(name string) bool {
			_, err := os.Stat(b.Path(handoff.Staging, name))
			return err == nil
		}),
	}
}

// Working reports whether a command of a mailbox's role is running.
func Working(b handoff.Mailbox) bool { return lock.Held(lockPath(b)) }
