package e2e

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"

	"charm.land/cvt"
	"github.com/creack/pty"

	"swarmforge/internal/testbed"
)

// terminal is a person's terminal: a real pty, and an emulator that draws it.
type terminal struct {
	bed  bed
	pty  *os.File
	done chan error

	mu       sync.Mutex
	emulator *cvt.Emulator
	raw      bytes.Buffer
	bells    int
}

// openTerminal runs a program in a terminal of its own, of 24 rows.
func (b bed) openTerminal(width int, args ...string) *terminal {
	b.t.Helper()
	const height = 24
	spec := b.Cmd(args...)
	cmd := exec.Command(spec.Args[0], spec.Args[1:]...)
	cmd.Dir, cmd.Env = spec.Dir, spec.Environ
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
	b.check(err)
	t := &terminal{bed: b, pty: file, done: make(chan error, 1), emulator: cvt.NewEmulator(width, height)}
	t.emulator.SetCallbacks(cvt.Callbacks{Bell: func() { t.bells++ }})
	go func() { _, _ = io.Copy(file, t.emulator) }() // answers to the program's queries
	go func() { _, _ = io.Copy(t, file) }()
	go func() { t.done <- cmd.Wait() }()
	b.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = file.Close()
	})
	return t
}

func (t *terminal) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.raw.Write(p)
	return t.emulator.Write(p)
}

// state returns the screen's text, all that was written and the bells so far.
func (t *terminal) state() (screen, raw string, bells int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.emulator.String(), t.raw.String(), t.bells
}

func (t *terminal) press(keys string) {
	t.bed.t.Helper()
	_, err := t.pty.WriteString(keys)
	t.bed.check(err)
}

func (t *terminal) resize(width, height int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.emulator.Resize(width, height)
	t.bed.check(pty.Setsize(t.pty, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}))
}

// shows waits until the screen matches every pattern, and none that starts with ¬.
func (t *terminal) shows(patterns ...string) {
	t.bed.t.Helper()
	t.bed.check(testbed.Await(func() error {
		screen, _, _ := t.state()
		for _, p := range patterns {
			if pattern, absent := strings.CutPrefix(p, "¬"); regexp.MustCompile("(?m)"+pattern).MatchString(screen) == absent {
				return fmt.Errorf("the screen never came to %s:\n%s", p, screen)
			}
		}
		return nil
	}))
}

// rings waits for a bell.
func (t *terminal) rings() {
	t.bed.t.Helper()
	t.bed.check(testbed.Await(func() error {
		if screen, _, bells := t.state(); bells == 0 {
			return fmt.Errorf("no bell rang:\n%s", screen)
		}
		return nil
	}))
}
