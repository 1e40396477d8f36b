package codemap

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"swarmforge/internal/git"
	"swarmforge/internal/source"
)

// update moves the map to a commit, and returns how many files that changed.
func (m *Map) update(repo git.Repo, commit string) (int, error) {
	from := m.commit
	m.commit = commit
	history := make(chan error, 1)
	go func() { history <- m.readHistory(repo) }()

	changes, err := diffTrees(repo, from, commit)
	if err != nil { // the earlier commit may have been pruned
		m.files = nil
		changes, err = listTree(repo, commit)
	}
	if err == nil {
		err = m.apply(repo, changes)
	}
	return len(changes), cmp.Or(err, <-history)
}

// apply takes in changed files, of which those without a blob are deleted.
func (m *Map) apply(repo git.Repo, changes []*file) error {
	var added, unread []*file
	moved := false // whether an unchanged import may now lead elsewhere
	for _, f := range changes {
		i, known := slices.BinarySearchFunc(m.files, f, comparePaths)
		if known {
			m.files[i] = f
		} else {
			added = append(added, f)
		}
		if f.readable() {
			moved = moved || !known || f.blob == "" || f.isGoMod()
			if f.blob != "" {
				unread = append(unread, f)
			}
		}
	}
	m.files = slices.DeleteFunc(append(m.files, added...), func(f *file) bool { return f.blob == "" })
	slices.SortStableFunc(m.files, comparePaths)
	if err := readBlobs(repo, unread); err != nil {
		return err
	}
	if moved {
		unread = m.files
	}
	m.resolve(unread)
	return nil
}

func comparePaths(a, b *file) int { return strings.Compare(a.path, b.path) }

// resolve works out which units of the repository each of the files uses.
func (m *Map) resolve(files []*file) {
	paths, modules := make([]string, len(m.files)), map[string]string{}
	for i, f := range m.files {
		if paths[i] = f.path; f.isGoMod() {
			modules[f.path] = f.imports
		}
	}
	resolver := source.NewResolver(paths, func(gomod string) string { return "module " + modules[gomod] })
	packages := map[string][]string{} // a Go import means the same in every file
	var units []string
	for _, f := range files {
		units = units[:0]
		isGo := path.Ext(f.path) == ".go"
		for name := range split(f.imports) {
			found, ok := packages[name]
			if !isGo || !ok {
				found = resolver.Resolve(f.path, name)
			}
			if isGo && !ok {
				packages[name] = found
			}
			units = append(units, found...)
		}
		slices.Sort(units)
		f.uses = join(slices.Compact(units))
	}
}
