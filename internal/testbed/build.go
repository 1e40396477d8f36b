// Package testbed gives tests and benchmarks the real programs and a scratch
// machine to run them on: a home, a git identity and a PATH with no agent CLI.
package testbed

import (
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"swarmforge/internal/durable"
	"swarmforge/internal/lock"
	"swarmforge/internal/run"
)

//go:embed standin.sh
var standin []byte

// helpers are the names that swarm answers to beside its own programs'.
var helpers = []string{
	"swarm_handoff.sh", "merge_and_process", "merge_and_process.sh",
	"ready_for_next.sh", "ready_for_next_task.sh", "ready_for_next_batch.sh",
	"done_with_current.sh", "done_with_current_task.sh", "done_with_current_batch.sh",
}

// Checkout returns the folder of swarm's own source.
var Checkout = sync.OnceValues(func() (string, error) {
	mod, err := run.Cmd{Args: []string{"go", "env", "GOMOD"}}.Output()
	return filepath.Dir(strings.TrimSpace(mod)), err
})

// Bin builds swarm's programs from the checkout, once, and returns their folder.
// It also holds SwarmForge's helper names and the program standin.
var Bin = sync.OnceValues(func() (string, error) {
	checkout, err := Checkout()
	if err != nil {
		return "", err
	}
	bin := filepath.Join(checkout, ".cache", "testbed")
	if err := os.MkdirAll(bin, 0o755); err != nil {
		return "", err
	}
	release, err := lock.Take(bin + ".lock") // packages are tested side by side
	if err != nil {
		return "", err
	}
	defer release()
	if err := (run.Cmd{Args: []string{"go", "build", "-trimpath", "-o", bin + "/", "./cmd/..."}, Dir: checkout, Env: []string{"CGO_ENABLED=0"}}).Run(); err != nil {
		return "", err
	}
	for _, name := range helpers {
		if err := os.Symlink("swarm", filepath.Join(bin, name)); err != nil && !os.IsExist(err) {
			return "", err
		}
	}
	path := filepath.Join(bin, "standin")
	if old, _ := os.ReadFile(path); string(old) == string(standin) {
		return bin, nil
	}
	return bin, errors.Join(durable.WriteCache(path, standin), os.Chmod(path, 0o755))
})

// tools returns a folder with the machine's ordinary programs, less the agent
// CLIs and whatever would reach the desktop or a service.
var tools = sync.OnceValues(func() (string, error) {
	bin, err := Bin()
	if err != nil {
		return "", err
	}
	barred := regexp.MustCompile(`^(pi|claude|codex|opencode|gemini|copilot|grok|gh|osascript|wt\.exe|notify-send|caffeinate|systemd-inhibit)$`)
	links := map[string]string{}
	for _, dir := range []string{"/bin", "/usr/bin"} {
		entries, _ := os.ReadDir(dir)
		for _, e := range entries {
			links[e.Name()] = filepath.Join(dir, e.Name())
		}
	}
	for _, name := range []string{"git", "go", "gofmt", "tmux"} {
		if links[name], err = run.LookPath(name); err != nil {
			return "", err
		}
	}
	// One folder for each tmux, so that the suite can be run on several.
	dir := bin + "-tools" + strings.ReplaceAll(filepath.Dir(links["tmux"]), "/", "-")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	for name, target := range links {
		if !barred.MatchString(name) {
			if err := os.Symlink(target, filepath.Join(dir, name)); err != nil && !os.IsExist(err) {
				return "", err
			}
		}
	}
	return dir, nil
})
