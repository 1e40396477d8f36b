package gates

import (
	"fmt"
	"os"
	"path/filepath"

	"swarmforge/internal/text"
)

// maxArtifact is the size of the largest coverage or SARIF file.
const maxArtifact = 256 << 20

// watch is called before a command, and its result afterwards to collect a
// file that the command wrote. What an earlier run left does not count. A new
// file is removed, so that the worktree stays clean.
func watch(dir, name string) func() (string, error) {
	path := name
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, name)
	}
	before, absent := os.Stat(path)
	return func() (string, error) {
		after, err := os.Stat(path)
		if err != nil || absent == nil && after.ModTime().Equal(before.ModTime()) {
			return "", fmt.Errorf("%s was not written", name)
		}
		if absent != nil {
			defer os.Remove(path)
		}
		return text.ReadFile(path, maxArtifact)
	}
}
