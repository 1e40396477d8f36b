package gates

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"swarmforge/internal/durable"
)

const (
	storeName = "gates"
	// keptTrees is how many trees' logs and results a worktree keeps.
	keptTrees = 100
)

// store holds one folder for each tree that was judged. All of it can be rebuilt.
type store struct{ root, dir string }

func openStore(stateDir string) (store, error) {
	if stateDir == "" {
		return store{}, errors.New("no folder was given for the logs")
	}
	root, err := filepath.Abs(filepath.Join(stateDir, storeName))
	if err != nil {
		return store{}, err
	}
	if err := os.MkdirAll(root, 0o700); err != nil {
		return store{}, err
	}
	return store{root: root}, durable.WriteCache(filepath.Join(root, ".gitignore"), []byte("*\n"))
}

// enter turns to a tree's folder, and removes the folders used longest ago.
func (s *store) enter(tree string) error {
	s.dir = filepath.Join(s.root, tree[:12])
	if err := errors.Join(os.MkdirAll(s.dir, 0o700), os.Chtimes(s.dir, time.Time{}, time.Now())); err != nil {
		return err
	}
	entries, err := os.ReadDir(s.root)
	if err != nil || len(entries) <= keptTrees {
		return err
	}
	var folders []os.FileInfo
	for _, e := range entries {
		if info, err := e.Info(); err == nil && info.IsDir() {
			folders = append(folders, info)
		}
	}
	slices.SortFunc(folders, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range folders[min(len(folders), keptTrees):] {
		_ = os.RemoveAll(filepath.Join(s.root, old.Name())) // tried again at the next check
	}
	return nil
}

func (s store) path(name string) string { return filepath.Join(s.dir, name) }

// key sums up what a command's verdict depends on.
func (c *check) key(cmd command) string {
	inputs := []any{c.set.Tree, cmd.Run, cmd.SARIF, cmd.Timeout, c.Settings.Timeout, c.Settings.Coverage.File}
	if strings.Contains(cmd.Run, "SWARM_BASE") || cmd.name == "fix" {
		inputs = append(inputs, c.set.Base)
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", inputs)))
}

type saved struct {
	Key    string `json:"key"`
	Result Result `json:"result"`
}

func (s store) load(gate, key string) (Result, bool) {
	var entry saved
	data, err := os.ReadFile(s.path(gate + ".result"))
	if err != nil || json.Unmarshal(data, &entry) != nil || entry.Key != key {
		return Result{}, false
	}
	entry.Result.Reused = true
	return entry.Result, true
}

// borrow looks for a pass in the folders that other roles keep for this tree.
func (s store) borrow(stateDirs []string, gate, key string) (Result, bool) {
	for _, dir := range stateDirs {
		peer := store{dir: filepath.Join(dir, storeName, filepath.Base(s.dir))}
		if r, ok := peer.load(gate, key); ok && (gate != "test" || copyFile(peer.path(coverageFile), s.path(coverageFile)) == nil) {
			return r, true
		}
	}
	return Result{}, false
}

// save keeps a pass. Anything else runs again next time, since its cause may
// lie outside the tree.
func (s store) save(r Result) error {
	name := s.path(r.Name + ".result")
	if r.Status != Passed {
		return os.RemoveAll(name)
	}
	data, err := json.Marshal(saved{r.key, r})
	if err != nil {
		return err
	}
	return durable.WriteCache(name, data)
}
