// Package realcli lets tests and benchmarks run the real agent CLIs safely:
// pinned copies only, in a scratch home, against a mock model, with no network
// but loopback.
//
//	func TestMain(m *testing.M) {
//		realcli.Isolate()
//		m.Run()
//	}
//
//	func TestAgent(t *testing.T) {
//		box := realcli.New(t, script)
//		// start tmux or a CLI with box.Environ, in box.Project
//	}
package realcli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"

	"swarmforge/internal/mockmodel"
	"swarmforge/internal/run"
)

const (
	// binVar holds the folder of the pinned programs, once isolation is complete.
	binVar = "SWARM_REALCLI_BIN"
	// cacheVar is where scripts/fetch-agents.sh installs.
	cacheVar = "SWARM_TEST_CACHE"
)

var errUnavailable = errors.New("realcli.Isolate was not called")

// CLIs returns the names of the pinned agent CLIs.
func CLIs() []string { return []string{"pi", "claude", "codex", "opencode", "gemini", "copilot"} }

// Isolate fetches the pinned CLIs if need be, runs this program again in a
// network namespace with only loopback, and exits with its status. It returns
// in that second run. It also returns if that cannot be done; then Available
// says why. Call it first, from a folder of the checkout.
func Isolate() {
	if os.Getenv(binVar) != "" {
		errUnavailable = checkLoopbackOnly()
		return
	}
	errUnavailable = isolate()
	fmt.Fprintf(os.Stderr, "REAL AGENT CLIS ARE NOT RUN: %v\n", errUnavailable)
}

// Available returns nil if the real CLIs can be run, and otherwise the reason.
func Available() error { return errUnavailable }

// Require skips the test if the real CLIs cannot be run, or fails it if CI is set.
func Require(tb testing.TB) {
	tb.Helper()
	if err := Available(); err != nil && os.Getenv("CI") != "" {
		tb.Fatalf("CI requires the real agent CLIs: %v", err)
	} else if err != nil {
		tb.Skipf("REAL AGENT CLIS ARE NOT RUN: %v", err)
	}
}

// New is Require and Open, for a box that is closed when the test ends.
func New(tb testing.TB, script mockmodel.Script) *Box {
	tb.Helper()
	Require(tb)
	box, err := Open(script)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := box.Close(); err != nil {
			tb.Error(err)
		}
	})
	return box
}

// fetch installs the pinned programs and returns their folder.
func fetch() (string, error) {
	root, err := checkout()
	if err != nil {
		return "", err
	}
	cache := os.Getenv(cacheVar)
	if cache == "" {
		cache = ".cache"
	}
	if !filepath.IsAbs(cache) {
		cache = filepath.Join(root, cache)
	}
	if err := os.MkdirAll(cache, 0o750); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(cache, "agents.lock")) // go test runs packages side by side
	if err := lock.Lock(); err != nil {
		return "", err
	}
	err = run.Cmd{Args: []string{filepath.Join(root, "scripts", "fetch-agents.sh")}, Env: []string{cacheVar + "=" + cache}}.Run()
	return filepath.Join(cache, "agents", "bin"), errors.Join(err, lock.Unlock())
}

func checkout() (string, error) {
	dir, err := os.Getwd()
	for ; err == nil && dir != "/"; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "scripts", "fetch-agents.sh")); err == nil {
			return dir, nil
		}
	}
	return "", errors.New("scripts/fetch-agents.sh is not found; run this from swarm's checkout")
}
