// Package scripts holds the shell scripts that build, run and package swarm.
package scripts

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// TestWrapper runs the real wrapper and scripts over a checkout of one tiny program.
func TestWrapper(t *testing.T) {
	root, elsewhere := filepath.Join(t.TempDir(), "a [b] $c"), t.TempDir()
	write := func(name, content string) {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o755)); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"tools/sf-queue", "scripts/run.sh", "scripts/build.sh"} {
		script, err := os.ReadFile(filepath.Join("..", name))
		if err != nil {
			t.Fatal(err)
		}
		write(name, string(script))
	}
	program := func(word string) string {
		return `package main; import "os"; func main() { _, err := os.Lstat("link"); println("` + word + `", os.Args[1], err == nil) }`
	}
	write("go.mod", "module tiny\n")
	write("cmd/sf-queue/main.go", program("old"))
	if err := os.Symlink(filepath.Join(root, "tools/sf-queue"), filepath.Join(elsewhere, "link")); err != nil {
		t.Fatal(err)
	}
	run := func() string {
		cmd := exec.Command("./link", "two words")
		cmd.Dir = elsewhere
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Errorf("%v: %s", err, out)
		}
		return string(out)
	}

	var first sync.WaitGroup
	for range 2 {
		first.Go(func() {
			if out := run(); !strings.HasSuffix(out, "old two words true\n") {
				t.Errorf("one of two first runs printed %q", out)
			}
		})
	}
	first.Wait()
	if out := run(); out != "old two words true\n" {
		t.Errorf("a run with nothing to build printed %q", out)
	}

	write("cmd/sf-queue/main.go", program("new"))
	earlier := time.Now().Add(-time.Minute) // whatever the grain of the file system's clock
	if err := os.Chtimes(filepath.Join(root, "bin/sf-queue"), earlier, earlier); err != nil {
		t.Fatal(err)
	}
	if out := run(); out != "sf-queue: building...\nnew two words true\n" {
		t.Errorf("a run after an edit printed %q", out)
	}
}

// Git for Windows checks out CRLF by default, and sh cannot run that: neither
// these scripts nor those that the programs embed.
func TestCheckoutsKeepTheirLineEnds(t *testing.T) {
	if _, err := os.Stat("../.git"); err != nil {
		t.Skip("not a clone")
	}
	out, err := exec.Command("git", "-c", "core.autocrlf=true", "cat-file", "--filters", "HEAD:launcher/hook.sh").Output()
	if err != nil || strings.Contains(string(out), "\r") {
		t.Errorf("with core.autocrlf, the hook is checked out as %.40q (%v)", out, err)
	}
}
