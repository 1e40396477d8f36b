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
	const delay = 200 * time.Millisecond
	b := newBed(t, "swarmforge.conf", "window one standin master\nwindow two standin none\nwindow three standin none\n")
	// The first start takes longer than the delay, and must not use it up.
	b.check(b.Write("../home/.tmux.conf", `set-hook -g after-new-session 'if -F "#{==:#S,swarmforge-one}" "run \"sleep 0.3\""'`+"\n"))
	b.run(fmt.Sprint("SWARMFORGE_AGENT_START_DELAY_MS=", delay.Milliseconds()), "swarm")
	starts := stage{b, project.Project{Root: b.Project}}.events(journal.Started)
	if len(starts) != 3 {
		t.Fatalf("by the time swarm was ready, %d of 3 agents had started", len(starts))
	}
	for i, e := range starts[1:] {
		// A lower bound, which a busy machine cannot break.
		if gap := e.Time.Sub(starts[i].Time); gap < delay {
			t.Errorf("%s started %v after %s", e.Role, gap, starts[i].Role)
		}
	}
}
