// Package codemap describes the commit that a worktree is on: its files and
// their exported symbols, who imports what, and where change meets complexity.
package codemap

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"swarmforge/internal/durable"
	"swarmforge/internal/git"
	"swarmforge/internal/run"
	"swarmforge/internal/source"
	"swarmforge/tools/memory/table"
)

// Options says what to map and where earlier work is kept.
type Options struct {
	Dir   string // any folder of the worktree
	Cache string // a folder to write; if that fails, the map is only slower
	Seed  string // another worktree's Cache, read if this one has none yet
}

// Map is the description of one commit.
type Map struct {
	commit  string
	files   []*file             // in git's order
	history map[string][]string // recent commit → the files it changed
}

// Load returns the map of HEAD. It reads only the blobs and commits that the
// cache has not seen. A branch without commits has an empty map.
func Load(o Options) (*Map, error) {
	repo := git.Repo{Dir: o.Dir}
	head, err := repo.Output("rev-parse", "--verify", "--quiet", "HEAD^{commit}")
	if run.ExitCode(err) == 1 {
		return &Map{}, nil
	} else if err != nil {
		return nil, fmt.Errorf("map %s: %w", o.Dir, err)
	}
	cached, own := table.Load(cacheFormat, filepath.Join(o.Cache, cacheName))
	if !own && o.Seed != "" {
		cached, _ = table.Load(cacheFormat, filepath.Join(o.Seed, cacheName))
	}
	old := decode(cached)
	if head = strings.TrimSpace(head); old.commit == head {
		return old, nil
	}
	m := &Map{commit: head}
	if err := m.update(repo, old); err != nil {
		return nil, fmt.Errorf("map %s: %w", o.Dir, err)
	}
	if os.MkdirAll(o.Cache, 0o700) == nil {
		_ = durable.WriteCache(filepath.Join(o.Cache, cacheName), m.encode().Bytes()) // see Options.Cache
	}
	return m, nil
}

func (m *Map) update(repo git.Repo, old *Map) error {
	history := make(chan error, 1)
	go func() { history <- m.readHistory(repo, old.history) }()
	err := m.readFiles(repo, old.files)
	if historyErr := <-history; err == nil {
		err = historyErr
	}
	return err
}

func (m *Map) readFiles(repo git.Repo, old []*file) (err error) {
	if m.files, err = listTree(repo, m.commit); err != nil {
		return err
	}
	gone := make(map[string]*file, len(old))
	for _, f := range old {
		gone[f.path] = f
	}
	var changed, unread []*file
	moved := false // whether an unchanged import may now lead elsewhere
	for _, f := range m.files {
		was := gone[f.path]
		delete(gone, f.path)
		if was != nil && was.blob == f.blob {
			*f = *was
		} else if f.readable() {
			changed = append(changed, f)
			moved = moved || was == nil || f.isGoMod()
		}
	}
	renamed := map[string]*file{}
	for _, f := range gone {
		renamed[f.blob+path.Base(f.path)] = f
		moved = moved || f.readable()
	}
	for _, f := range changed {
		if was := renamed[f.blob+path.Base(f.path)]; was != nil {
			f.outline = was.outline
		} else {
			unread = append(unread, f)
		}
	}
	if err := readBlobs(repo, unread); err != nil {
		return err
	}
	if moved {
		changed = m.files
	}
	m.resolve(changed)
	return nil
}

// resolve works out which units of the repository each of the files uses.
func (m *Map) resolve(files []*file) {
	paths, modules := make([]string, len(m.files)), map[string]string{}
	for i, f := range m.files {
		if paths[i] = f.path; f.isGoMod() {
			modules[f.path] = f.imports
		}
	}
	resolver := source.NewResolver(paths, func(gomod string) string { return "module " + modules[gomod] })
	for _, f := range files {
		var units []string
		for name := range split(f.imports) {
			units = append(units, resolver.Resolve(f.path, name)...)
		}
		slices.Sort(units)
		f.uses = join(slices.Compact(units))
	}
}
