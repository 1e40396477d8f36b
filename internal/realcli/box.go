package realcli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"swarmforge/internal/mockmodel"
	"swarmforge/internal/run"
)

// boxes is where boxes are made. codex's sandbox may write anywhere in /tmp,
// which would hide its refusals, and CLIs read the instruction files of a
// project's parent folders, which rules out the checkout and the home folder.
const boxes = "/var/tmp"

// coreTools are the machine's programs that a box's PATH holds.
const coreTools = `git tmux go gofmt sh bash env awk basename cat chmod cmp cp cut date diff dirname du echo expr
	false find getconf grep head id kill ln locale ls make mkdir mktemp mv nohup od pgrep printf ps pwd readlink realpath
	rm rmdir sed seq setsid sleep sort stat stty tail tar tee test timeout touch tr true tty uname uniq wc which whoami xargs`

// Box is a scratch world in which every pinned CLI talks to one mock model.
type Box struct {
	Model   *mockmodel.Server
	Dir     string // holds the folders below
	Home    string
	Bin     string // all of PATH; link more programs into it
	Project string // an empty folder that claude trusts; the others get a flag
	// Environ is the whole environment for whatever is started in the box.
	Environ []string
}

// Open makes a box whose model follows script.
func Open(script mockmodel.Script) (*Box, error) {
	if err := Available(); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(boxes, "swarm-")
	if err != nil {
		return nil, err
	}
	b := &Box{Model: mockmodel.Start(script), Dir: dir, Home: dir + "/home", Bin: dir + "/bin", Project: dir + "/project"}
	if err := b.furnish(); err != nil {
		return nil, errors.Join(fmt.Errorf("prepare %s: %w", dir, err), b.Close())
	}
	return b, nil
}

// Close stops the model and removes the box. Stop its programs first.
func (b *Box) Close() error {
	b.Model.Close()
	// A CLI that was just hung up on may still be saving its session.
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(100 * time.Millisecond) {
		if err := os.RemoveAll(b.Dir); err == nil || time.Now().After(deadline) {
			return err
		}
	}
}

// Cmd returns a run of one of the box's programs in its project. Use it rather
// than a bare name, which would be looked up on the machine's own PATH.
func (b *Box) Cmd(program string, args ...string) run.Cmd {
	return run.Cmd{Args: append([]string{filepath.Join(b.Bin, program)}, args...), Dir: b.Project, Environ: b.Environ}
}

// Getenv returns a variable of the box's environment.
func (b *Box) Getenv(name string) string {
	for _, entry := range slices.Backward(b.Environ) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

func (b *Box) furnish() error {
	for _, dir := range []string{b.Home, b.Bin, b.Project, b.Dir + "/tmp"} {
		if err := os.Mkdir(dir, 0o700); err != nil {
			return err
		}
	}
	// With a cache of its own, each box would compile the standard library.
	goCache, err := run.Cmd{Args: []string{"go", "env", "GOCACHE"}}.Output()
	if err != nil {
		return err
	}
	b.Environ = append(b.modelEnviron(), "HOME="+b.Home, "PATH="+b.Bin, "TMPDIR="+b.Dir+"/tmp", "SHELL="+b.Bin+"/bash",
		"TERM=xterm-256color", "LANG=C.UTF-8", "GOCACHE="+strings.TrimSpace(goCache), "GOTOOLCHAIN=local", "GOPROXY=off",
		"GIT_CONFIG_NOSYSTEM=1")
	return errors.Join(b.linkPrograms(), b.writeHome())
}

func (b *Box) linkPrograms() error {
	var errs []error
	for _, name := range append(CLIs(), "node") {
		errs = append(errs, os.Symlink(filepath.Join(os.Getenv(binVar), name), filepath.Join(b.Bin, name)))
	}
	for name := range strings.FieldsSeq(coreTools) {
		if path, err := run.LookPath(name); err == nil {
			errs = append(errs, os.Symlink(path, filepath.Join(b.Bin, name)))
		}
	}
	return errors.Join(errs...)
}
