package adapters

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"swarmforge/internal/text"
	"swarmforge/internal/tomlfile"
)

// MaxFileSize is the size of the largest adapter file that Load reads.
const MaxFileSize = 1 << 20

const generic = "generic"

//go:embed builtin
var builtin embed.FS

// Names returns the CLIs that have a built-in adapter, sorted.
func Names() []string {
	var names []string
	entries, _ := builtin.ReadDir("builtin") // embedded, so it is there
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".toml"); ok && name != generic {
			names = append(names, name)
		}
	}
	return names
}

// Load returns the adapter for an agent, named in any letter case: the built-in
// one, or else the generic one with agent as its program, under the keys that
// overrideDir/AGENT.toml sets.
func Load(agent, overrideDir string) (*Adapter, error) {
	name := strings.ToLower(agent)
	a := &Adapter{Name: name, Program: agent}
	src, err := builtin.ReadFile("builtin/" + name + ".toml")
	if err != nil {
		src, _ = builtin.ReadFile("builtin/" + generic + ".toml") // embedded, so it is there
	}
	if err := tomlfile.Decode(name+".toml", string(src), a); err != nil {
		return nil, err
	}

	path, err := findOverride(overrideDir, name)
	if err != nil {
		return nil, err
	}
	if path != "" {
		if err := a.override(path); err != nil {
			return nil, err
		}
	}
	return a, nil
}

// findOverride returns the path of the project's file for name, or "".
func findOverride(dir, name string) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("read adapters: %w", err)
	}
	var found string
	for _, entry := range entries {
		if !strings.EqualFold(entry.Name(), name+".toml") {
			continue
		}
		if found != "" {
			return "", fmt.Errorf("%s and %s are both the adapter for %s; keep one", found, entry.Name(), name)
		}
		found = filepath.Join(dir, entry.Name())
	}
	return found, nil
}

func (a *Adapter) override(path string) error {
	src, err := text.ReadFile(path, MaxFileSize)
	if err != nil {
		return err
	}
	if err := tomlfile.Decode(path, src, a); err != nil {
		return err
	}
	switch {
	case a.Program == "":
		return fmt.Errorf("%s: program is empty; name the CLI's command, or remove the key", path)
	case min(a.Screen.PadTop, a.Screen.PadBottom, a.Keys.SubmitDelayMS) < 0:
		return fmt.Errorf("%s: a pad or delay is negative; write 0 or more", path)
	}
	return nil
}
