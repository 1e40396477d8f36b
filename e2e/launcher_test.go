package e2e

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/internal/project"
	"swarmforge/internal/testbed"
)

// personsTerminal is a pty in which one command runs.
type personsTerminal struct {
	pty *os.File
	cmd *exec.Cmd

	mu    sync.Mutex
	shown strings.Builder
}

func openPersonsTerminal(b bed, args ...string) *personsTerminal {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.t.Context(), 2*testbed.Patience)
	b.t.Cleanup(cancel)
	term := &personsTerminal{cmd: exec.CommandContext(ctx, "/usr/bin/env", args...)}
	term.cmd.Dir, term.cmd.Env = b.Project, b.Environ
	var err error
	term.pty, err = pty.StartWithSize(term.cmd, &pty.Winsize{Rows: 24, Cols: 100})
	b.check(err)
	go func() { _, _ = io.Copy(term, term.pty) }() // until it is closed
	b.t.Cleanup(func() { _ = term.pty.Close() })
	return term
}

func (term *personsTerminal) Write(p []byte) (int, error) {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.shown.Write(p)
}

func (term *personsTerminal) await(want string) error {
	return testbed.Await(func() error {
		term.mu.Lock()
		defer term.mu.Unlock()
		if !strings.Contains(term.shown.String(), want) {
			return fmt.Errorf("the terminal does not show %q, but %q", want, term.shown.String())
		}
		return nil
	})
}

func awaitHeard(b bed, role, want string) error {
	return testbed.Await(func() error {
		if heard, _ := os.ReadFile(b.Work + "/" + role + ".heard"); !strings.Contains(string(heard), want) {
			return fmt.Errorf("%s heard %q, not %q", role, heard, want)
		}
		return nil
	})
}

func TestStartAttachesAndOutlivesItsTerminal(t *testing.T) {
	t.Parallel()
	b := newBed(t, "swarmforge.conf", "window one standin master\nwindow two standin two\nwindow three standin three\n")
	first := openPersonsTerminal(b, "swarm")
	b.check(first.await("SwarmForge One"))
	fmt.Fprint(first.pty, "for one\r")
	b.check(awaitHeard(b, "one", "for one"))
	b.check(first.cmd.Process.Signal(syscall.SIGHUP))
	b.check(first.pty.Close())
	_ = first.cmd.Wait() // it was hung up on

	second := openPersonsTerminal(b, "swarm", "attach", "TWO")
	b.check(second.await("SwarmForge Two"))
	fmt.Fprint(second.pty, "for two\r")
	b.check(awaitHeard(b, "two", "for two"))
	b.run("sh", "-c", `tmux -S "$(cat .swarmforge/tmux-socket)" detach-client -s =swarmforge-two`)
	b.check(second.cmd.Wait())

	b.run("swarm", "send", "three", "Is the daemon still there?")
	b.check(awaitHeard(b, "three", "swarm next"))
}

func TestStartDelaySpacesTheAgents(t *testing.T) {
	t.Parallel()
	b := newBed(t, "swarmforge.conf", "window one standin master\nwindow two standin none\nwindow three standin none\n")
	b.run("SWARMFORGE_AGENT_START_DELAY_MS=200", "swarm")
	var starts []time.Time
	_, err := journal.Read(ledger.JournalPath(project.Project{Root: b.Project}), 0, nil, func(e journal.Event) {
		if e.Type == journal.Started {
			starts = append(starts, e.Time)
		}
	})
	b.check(err)
	// A lower bound, which a busy machine cannot break.
	if len(starts) != 3 || starts[2].Sub(starts[0]) < 300*time.Millisecond {
		t.Errorf("by the time swarm was ready, agents had started at %v", starts)
	}
}
