// Package codemap describes the commit that a worktree is on: its files and
// their exported symbols, who imports what, and where change meets complexity.
package codemap

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"swarmforge/internal/durable"
	"swarmforge/internal/git"
	"swarmforge/internal/run"
	"swarmforge/tools/memory/table"
)

// saveShare says when a cache is written again: once one file in so many has
// changed. Until then, catching up costs less than writing.
const saveShare = 200

// Map is the description of one commit.
type Map struct {
	commit  string
	files   []*file             // by path
	history map[string][]string // recent commit → the files it changed
}

// Load returns the map of HEAD in the worktree that holds dir. It reads only the
// blobs and commits that its cache has not seen. The cache lies in the worktree's
// git folder, and starts as the main checkout's; if it cannot be written, the
// map is only slower. A branch without commits has an empty map.
func Load(dir string) (*Map, error) {
	repo := git.Repo{Dir: dir}
	out, err := repo.Output("rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir", "--verify", "--quiet", "HEAD^{commit}")
	if run.ExitCode(err) == 1 {
		return &Map{}, nil
	}
	fields := strings.Split(strings.TrimSpace(out), "\n")
	if err != nil || len(fields) != 3 {
		return nil, fmt.Errorf("map %s: %w", dir, cmp.Or(err, errors.New("the name of its git folder has a line break")))
	}
	own, common, head := filepath.Join(fields[0], cacheName), filepath.Join(fields[1], cacheName), fields[2]
	cached, ok := table.Load(cacheFormat, own)
	if !ok {
		cached, _ = table.Load(cacheFormat, common)
	}
	m := decode(cached)
	if m.commit == head {
		return m, nil
	}
	changed, err := m.update(repo, head)
	if err != nil {
		return nil, fmt.Errorf("map %s: %w", dir, err)
	}
	if changed*saveShare >= len(m.files) {
		_ = durable.WriteCache(own, m.encode().Bytes())
	}
	return m, nil
}
