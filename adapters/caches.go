package adapters

import (
	_ "embed"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"swarmforge/internal/tomlfile"
)

//go:embed caches.toml
var cachesTOML string

// toolchain is an entry of caches.toml.
type toolchain struct {
	Commands  []string
	Manifests []string
	Folders   []Template
}

// Caches returns the build caches that the allowed commands write to. It
// creates them, because a sandbox can grant only a folder that exists.
func (v vars) Caches() ([]string, error) {
	var known struct {
		Runners   []string
		Toolchain []toolchain
	}
	if err := tomlfile.Decode("caches.toml", cachesTOML, &known); err != nil {
		return nil, err
	}
	var words []string
	indirect := false // a script or task runner may start any of the project's tools
	for _, command := range v.Allow {
		for i, word := range strings.Fields(command) {
			words = append(words, filepath.Base(word))
			indirect = indirect || i == 0 && (strings.Contains(word, "/") || slices.Contains(known.Runners, word))
		}
	}
	allowed := func(command string) bool { return slices.Contains(words, command) }
	present := func(manifest string) bool {
		_, err := os.Stat(filepath.Join(v.Root, manifest))
		return err == nil
	}

	r := &renderer{vars: v}
	var folders []string
	for _, t := range known.Toolchain {
		if slices.ContainsFunc(t.Commands, allowed) || indirect && slices.ContainsFunc(t.Manifests, present) {
			folders = append(folders, r.all(t.Folders)...)
		}
	}
	// The tool itself could not use a cache that is "off" or cannot be made.
	return slices.DeleteFunc(folders, func(dir string) bool {
		return !filepath.IsAbs(dir) || os.MkdirAll(dir, 0o750) != nil
	}), r.err
}

// Cache returns the folder that a variable names, or else one in the user's cache.
func (v vars) Cache(variable, name string) string {
	switch {
	case v.Env(variable) != "":
		return v.Env(variable)
	case runtime.GOOS == "darwin":
		return filepath.Join(v.Env("HOME"), "Library", "Caches", name)
	}
	return filepath.Join(v.Folder("XDG_CACHE_HOME", ".cache"), name)
}
