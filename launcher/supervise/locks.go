package supervise

import (
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"swarmforge/adapters"
	"swarmforge/internal/durable"
	"swarmforge/internal/proc"
)

const (
	// A lock is abandoned once it has stood for lockAge with no program that
	// could own it. If a git outlasts lockPatience, the lock stays.
	lockAge, lockPatience = 2 * time.Second, 10 * time.Second
	// lastMoments is how long before an agent's end its git may have taken a lock.
	lastMoments = 5 * time.Second
)

// locks holds lock files, each with the time of its last change.
type locks map[string]time.Time

// suspectsFile lists the locks that appeared as a role's agent ended.
func suspectsFile(l adapters.Launch) string { return filepath.Join(l.StateDir, "locks.json") }

// suspectLocks records the locks that were taken in the last moments of an agent
// which was alive at that time, and has ended since.
func suspectLocks(l adapters.Launch, alive time.Time) {
	known, found := suspects(l), findLocks(l)
	maps.DeleteFunc(found, func(path string, at time.Time) bool { return alive.Sub(at) > lastMoments && !known[path].Equal(at) })
	if len(found) > 0 && os.MkdirAll(l.StateDir, 0o700) == nil {
		_ = durable.WriteJSON(suspectsFile(l), found) // with no record, they stay
	}
}

func suspects(l adapters.Launch) (known locks) {
	_ = durable.ReadJSON(suspectsFile(l), &known) // there is seldom any
	return known
}

// breakLocks removes the lock files that a killed git left in a role's way. git
// never does, and fails at them for ever. It takes seconds if there are any.
//
// Not every owner can be seen: it may run outside our container. So a lock on
// anything of the person's goes only if it also dates from an agent's end.
func breakLocks(l adapters.Launch) {
	known, found := suspects(l), findLocks(l)
	maps.DeleteFunc(found, func(path string, at time.Time) bool { return !swarmsOwn(l, path) && !known[path].Equal(at) })
	if len(found) == 0 {
		return
	}
	// git closes a lock that it holds. One that starts later cannot own these.
	owners := slices.DeleteFunc(proc.Named("git"), func(pid int) bool { return !mayLock(l, pid) })
	for start := time.Now(); len(owners) > 0 || time.Since(start) < lockAge; {
		time.Sleep(soon)
		owners = slices.DeleteFunc(owners, func(pid int) bool { return !proc.Alive(pid) })
		maps.DeleteFunc(found, func(path string, at time.Time) bool { return !lockTime(path).Equal(at) })
		if len(found) == 0 || time.Since(start) > lockPatience {
			return
		}
	}
	for path, at := range found { // editors use git's libraries, which keep a lock open
		if !proc.MayHaveOpen(path) && lockTime(path).Equal(at) && os.Remove(path) == nil {
			log.Printf("removed %s, which no running program owns", path)
		}
	}
}

// mayLock reports whether a git may be at work in the repository. git changes to
// the top of its checkout, or to its own folder, unless it is told where that is.
func mayLock(l adapters.Launch, pid int) bool {
	dir := proc.Dir(pid)
	switch {
	case proc.Mentions(pid, "\x00fsmonitor--daemon\x00"):
		return false
	case dir == "", proc.Mentions(pid, "\x00--git-dir"), proc.HasVariable(pid, "GIT_DIR"):
		return true
	case strings.HasPrefix(dir+"/", l.Root+"/"), strings.HasPrefix(dir+"/", l.GitCommonDir+"/"):
		return true
	}
	// Only a repository of its own clears it: a linked worktree may be one of ours.
	info, err := os.Stat(filepath.Join(dir, ".git"))
	return err != nil || !info.IsDir() || filepath.Join(dir, ".git") == l.GitCommonDir
}

// swarmsOwn reports whether a lock is on a role's worktree or on a ref of ours.
func swarmsOwn(l adapters.Launch, path string) bool {
	ref, _ := strings.CutPrefix(path, l.GitCommonDir+"/")
	return strings.HasPrefix(ref, "refs/swarm/") || strings.HasPrefix(ref, "refs/heads/swarmforge-") ||
		l.Dir != l.Root && filepath.Dir(path) == l.GitDir
}

// lockTime returns when a lock last changed, or zero if it is gone or another user's.
func lockTime(path string) time.Time {
	if info, err := os.Lstat(path); err == nil {
		if stat, ok := info.Sys().(*syscall.Stat_t); ok && int(stat.Uid) == os.Getuid() {
			return info.ModTime()
		}
	}
	return time.Time{}
}

func findLocks(l adapters.Launch) locks {
	found := locks{}
	add := func(path string) {
		if at := lockTime(path); !at.IsZero() {
			found[path] = at
		}
	}
	for _, name := range []string{"index", "HEAD", "ORIG_HEAD", "AUTO_MERGE"} {
		add(filepath.Join(l.GitDir, name+".lock"))
	}
	for _, refs := range []string{"packed-refs.lock", "refs", "reftable"} {
		_ = filepath.WalkDir(filepath.Join(l.GitCommonDir, refs), func(path string, _ fs.DirEntry, _ error) error {
			if strings.HasSuffix(path, ".lock") { // no ref may be named so
				add(path)
			}
			return nil
		})
	}
	return found
}
