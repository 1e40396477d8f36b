package checkpoint

import (
	"os"
	"path/filepath"
	"slices"

	"swarmforge/handoff"
	"swarmforge/handoff/gates"
	"swarmforge/internal/durable"
)

// maxLeft is how many files of litter a report names.
const maxLeft = 100

// litterPath is one file for all roles that share a checkout.
func litterPath(m *handoff.Member) string { return filepath.Join(stateDir(m), "litter.json") }

func readLitter(m *handoff.Member) (l gates.Litter) {
	_ = durable.ReadJSON(litterPath(m), &l) // without it, litter counts as uncommitted work
	return l
}

// addLitter notes what the commands left, and forgets what has gone since.
func addLitter(m *handoff.Member, left []string) error {
	old := readLitter(m)
	all := slices.DeleteFunc(slices.Concat(old, left), func(name string) bool {
		_, err := os.Lstat(filepath.Join(m.Dir, name))
		return err != nil
	})
	slices.Sort(all)
	if all = slices.Compact(all); slices.Equal(all, old) {
		return nil
	}
	return writeCache(litterPath(m), all)
}
