package launcher

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"swarmforge/internal/run"
	"swarmforge/launcher/daemon"
)

// installHelpers gives the swarm its own copy of our programs, so that it runs
// on unchanged if the installed ones are replaced or deleted.
func (l *launch) installHelpers() error {
	self, err := run.Self()
	if err != nil {
		return err
	}
	program := daemon.Program(l.project)
	bin := filepath.Dir(program)
	if err := os.MkdirAll(bin, 0o700); err != nil {
		return err
	}
	if err := l.install(self, program); err != nil {
		return err
	}
	for _, name := range l.Siblings {
		if sibling, err := run.Sibling(name); err != nil {
			return err
		} else if err := l.install(sibling, filepath.Join(bin, name)); err != nil {
			return err
		}
	}
	for _, name := range l.Helpers {
		if err := os.Symlink(filepath.Base(program), filepath.Join(bin, name)); err != nil && !os.IsExist(err) {
			return err
		}
	}
	return nil
}

// install links a program into place, or copies it from another file system.
func (l *launch) install(from, to string) error {
	source, err := os.Stat(from)
	if err != nil {
		return err
	}
	if old, err := os.Stat(to); err == nil && old.Size() == source.Size() && old.ModTime().Equal(source.ModTime()) {
		return nil
	}
	l.changed = true
	staged := to + ".new"
	_ = os.Remove(staged)
	if os.Link(from, staged) != nil {
		if err := copyNew(from, staged); err != nil {
			return fmt.Errorf("install %s: %w", to, err)
		}
	}
	return os.Rename(staged, to)
}

// path returns the agents' PATH, which starts with the helpers.
func (l *launch) path() (string, error) {
	bin := filepath.Dir(daemon.Program(l.project))
	if strings.Contains(bin, ":") { // PATH cannot hold that, so it goes through a link
		link := binLink(l.roster.Socket)
		if err := os.Symlink(bin, link); err != nil && !os.IsExist(err) {
			return "", err
		}
		bin = link
	}
	return bin + ":" + os.Getenv("PATH"), nil
}

func binLink(socket string) string { return filepath.Join(filepath.Dir(socket), "bin") }
