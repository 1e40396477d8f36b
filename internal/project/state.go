package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"swarmforge/internal/durable"
)

// Format is the version of the state folder's layout. A folder without one was
// written by SwarmForge, whose layout is part of ours.
const Format = 1

const formatFile = "format"

// MakeState creates the project's state folder.
func (p Project) MakeState() error {
	if err := Shelter(p.State()); err != nil {
		return err
	}
	if exists(p.State(formatFile)) {
		return nil
	}
	return durable.WriteFile(p.State(formatFile), fmt.Appendln(nil, Format))
}

// Shelter creates a private folder that `git clean -fdx` spares. git leaves a
// nested repository alone, so the folder gets the least that counts as one.
func Shelter(dir string) error {
	head := filepath.Join(dir, ".git", "HEAD")
	if exists(head) {
		return nil
	}
	// Not MkdirAll: a worktree that was removed must not come back half made.
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return errors.Join(
		os.MkdirAll(filepath.Join(dir, ".git", "objects"), 0o700),
		os.MkdirAll(filepath.Join(dir, ".git", "refs"), 0o700),
		os.WriteFile(head, []byte("ref: refs/heads/none\n"), 0o600),
	)
}

// CheckFormat refuses state that a newer swarm has written.
func (p Project) CheckFormat() error {
	data, err := os.ReadFile(p.State(formatFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	found := strings.TrimSpace(string(data))
	if n, err := strconv.Atoi(found); err != nil || n > Format {
		return fmt.Errorf("%s has format %.20q, and this swarm reads up to %d; install a newer swarm", p.State(), found, Format)
	}
	return nil
}
