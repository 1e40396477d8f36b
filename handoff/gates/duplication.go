package gates

import (
	"hash/maphash"
	"maps"
	"path"
	"slices"
	"strings"

	"swarmforge/handoff/gates/change"
	"swarmforge/internal/source"
)

const (
	// cloneLines is the length of the shortest run that counts as a copy.
	cloneLines = 6
	// maxNeighbours bounds the unchanged files that are searched for originals.
	maxNeighbours = 200
)

// duplication returns the percentage of the role's lines that repeat code in
// the changed files or beside them, and where the first such line is.
func (c *check) duplication(code []*file) (share float64, first Finding, err error) {
	neighbours, err := change.Objects(c.repo, c.neighbours(code))
	if err != nil {
		return 0, first, err
	}
	seed, seen := maphash.MakeSeed(), map[uint64]bool{}
	for _, blob := range neighbours {
		for _, r := range runs(seed, blob.Lines()) {
			seen[r.hash] = true
		}
	}
	all := make([][]lineRun, len(code))
	for i, f := range code {
		all[i] = runs(seed, f.Blob.Lines())
		for _, r := range all[i] {
			seen[r.hash] = seen[r.hash] || !slices.ContainsFunc(r.lines, f.Owns)
		}
	}
	var added, repeated int
	for i, f := range code {
		copies := map[int]bool{}
		for _, r := range all[i] {
			for _, line := range r.lines {
				if seen[r.hash] && f.Owns(line) {
					copies[line] = true
				}
			}
			seen[r.hash] = true
		}
		if repeated == 0 && len(copies) > 0 {
			first = Finding{File: f.Path, Line: slices.Min(slices.Collect(maps.Keys(copies)))}
		}
		added, repeated = added+f.Added, repeated+len(copies)
	}
	return 100 * float64(repeated) / float64(max(added, 1)), first, nil
}

// neighbours returns the ids of unchanged code in the folders of changed code.
func (c *check) neighbours(code []*file) []string {
	folders, changed := map[string]bool{}, map[string]bool{}
	for _, f := range code {
		changed[f.Path] = true
		folders[path.Dir(f.Path)] = folders[path.Dir(f.Path)] || f.Added >= cloneLines
	}
	var ids []string
	for name, entry := range c.set.Near {
		if folders[path.Dir(name)] && !changed[name] && entry.Regular() && source.Language(name) != "" && !source.IsTest(name) {
			ids = append(ids, entry.ID)
		}
	}
	slices.Sort(ids)
	return ids[:min(len(ids), maxNeighbours)]
}

// lineRun is cloneLines telling lines in a row, counted from 1.
type lineRun struct {
	hash  uint64
	lines []int
}

func runs(seed maphash.Seed, lines []string) []lineRun {
	var numbers []int
	var hashes []uint64
	var all []lineRun
	for i, line := range lines {
		if line = strings.TrimSpace(line); !telling(line) {
			continue
		}
		numbers, hashes = append(numbers, i+1), append(hashes, maphash.String(seed, line))
		if from := len(numbers) - cloneLines; from >= 0 {
			all = append(all, lineRun{maphash.Comparable(seed, [cloneLines]uint64(hashes[from:])), numbers[from:]})
		}
	}
	return all
}

// telling leaves out the lines that any two files share: brackets, comments
// and imports.
func telling(line string) bool {
	for _, start := range []string{"//", "/*", "*", "#", `"`, "import ", "from ", "use ", "using ", "package "} {
		if strings.HasPrefix(line, start) {
			return false
		}
	}
	return len(line) > 3
}
