package supervise

import (
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"swarmforge/adapters"
	"swarmforge/internal/proc"
)

// A lock is abandoned once it has stood for lockAge with no git that could own
// it. If such a git outlasts lockPatience, the lock is left to the agent.
const lockAge, lockPatience = 2 * time.Second, 10 * time.Second

// breakLocks removes the lock files that a killed git left in a role's way. git
// never does, and fails at them for ever. It takes seconds if there are any.
func breakLocks(l adapters.Launch) {
	locks := findLocks(l)
	if len(locks) == 0 {
		return
	}
	owners := proc.At(l.Root, "git") // one that starts later cannot own these
	for start := time.Now(); len(owners) > 0 || time.Since(start) < lockAge; {
		time.Sleep(soon)
		owners = slices.DeleteFunc(owners, func(pid int) bool { return !proc.Alive(pid) })
		maps.DeleteFunc(locks, func(path string, was fs.FileInfo) bool {
			is, err := os.Lstat(path)
			return err != nil || !os.SameFile(was, is) || !is.ModTime().Equal(was.ModTime())
		})
		if len(locks) == 0 || time.Since(start) > lockPatience {
			return
		}
	}
	for path := range locks {
		if os.Remove(path) == nil {
			log.Printf("removed %s, which no running git owns", path)
		}
	}
}

func findLocks(l adapters.Launch) map[string]fs.FileInfo {
	locks := map[string]fs.FileInfo{}
	add := func(path string) {
		if info, err := os.Lstat(path); err == nil {
			locks[path] = info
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
	return locks
}
