package e2e

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/internal/project"
	"swarmforge/internal/run"
	"swarmforge/internal/testbed"
	"swarmforge/internal/tmux"
	"swarmforge/launcher/agent"
)

//go:embed puppet/adapter.toml
var puppetAdapter string

var buildPuppet = sync.OnceValues(func() (string, error) {
	bin, err := testbed.Bin()
	if err != nil {
		return "", err
	}
	return bin + "-puppet", run.Cmd{Args: []string{"go", "build", "-o", bin + "-puppet", "./puppet"}, Env: []string{"CGO_ENABLED=0"}}.Run()
})

// stage is a running swarm whose agents may be puppets; see puppet/main.go.
type stage struct {
	bed
	project project.Project
}

// newStage starts a swarm. Files are as for newBed.
func newStage(t *testing.T, conf, settings string, files ...string) stage {
	t.Helper()
	b := newBed(t, append(files, "swarmforge.conf", conf+"\n", "swarmforge.toml", settings+"\n", "swarmforge/adapters/puppet.toml", puppetAdapter)...)
	s := stage{b, project.Project{Root: b.Project}}
	puppet, err := buildPuppet()
	s.check(err)
	s.check(os.MkdirAll(filepath.Join(s.Work, "bin"), 0o755))
	s.check(os.Symlink(puppet, filepath.Join(s.Work, "bin", "puppet")))
	t.Cleanup(func() {
		if t.Failed() {
			out, _ := s.Cmd("sh", "-c", "swarm status; tail -n 25 .swarmforge/journal.jsonl .swarmforge/daemon/*.log ../*.refused").Output()
			t.Log(out)
		}
	})
	s.run("swarm")
	return s
}

// until waits for done to hold.
func (s stage) until(what string, done func() bool) {
	s.t.Helper()
	s.check(testbed.Await(func() error {
		if !done() {
			return fmt.Errorf("never saw %s", what)
		}
		return nil
	}))
}

// file returns what a role's agent has written to $WORK/ROLE.KIND.
func (s stage) file(role, kind string) string {
	data, _ := os.ReadFile(filepath.Join(s.Work, role+"."+kind)) // it may not have written yet
	return string(data)
}

func (s stage) lines(role, kind string) []string {
	return slices.Collect(strings.Lines(s.file(role, kind)))
}

// awaitLines waits until such a file has n lines, and fails if it has more.
func (s stage) awaitLines(role, kind string, n int) []string {
	s.t.Helper()
	s.until(fmt.Sprintf("%d lines in %s.%s", n, role, kind), func() bool { return len(s.lines(role, kind)) >= n })
	lines := s.lines(role, kind)
	if len(lines) > n {
		s.t.Fatalf("%s.%s has %q, want %d lines", role, kind, lines, n)
	}
	return lines
}

// cue has a puppet do something, and returns when it has.
func (s stage) cue(role, cue string) {
	s.t.Helper()
	before := s.file(role, "cued")
	s.check(testbed.Await(func() error {
		fifo, err := os.OpenFile(filepath.Join(s.Work, role+".cue"), os.O_WRONLY|syscall.O_NONBLOCK, 0)
		if err == nil {
			defer fifo.Close()
			_, err = fmt.Fprintln(fifo, cue)
		}
		return err
	}))
	s.until(role+" take its cue", func() bool { return strings.Contains(s.file(role, "cued")[len(before):], cue) })
}

func (s stage) ledger() *ledger.Ledger {
	s.t.Helper()
	l, err := ledger.Read(s.project)
	s.check(err)
	return l
}

func (s stage) awaitState(role, state string) {
	s.t.Helper()
	s.until(role+" "+state, func() bool { return s.ledger().Role(role).State == state })
}

// awaitAttention waits for an entry about a role that holds these words.
func (s stage) awaitAttention(role, words string) (found ledger.Attention) {
	s.t.Helper()
	s.until("attention for "+role+": "+words, func() bool {
		return slices.ContainsFunc(s.ledger().AttentionList(), func(a ledger.Attention) bool {
			found = a
			return a.Role == role && strings.Contains(a.Text, words)
		})
	})
	return found
}

func (s stage) awaitNoAttention() {
	s.t.Helper()
	s.until("an empty attention list", func() bool { return len(s.ledger().Attention) == 0 })
}

// events returns the journal's events of one type.
func (s stage) events(kind journal.Type) (events []journal.Event) {
	s.t.Helper()
	_, err := journal.Read(ledger.JournalPath(s.project), 0, nil, func(e journal.Event) {
		if e.Type == kind {
			events = append(events, e)
		}
	})
	s.check(err)
	return events
}

// linger gives the daemon time to do what it should not, and then checks that
// it is still at work.
func (s stage) linger(d time.Duration) {
	s.t.Helper()
	time.Sleep(d)
	s.check(settle(s.Bed))
}

// tmux runs one command on the swarm's server.
func (s stage) tmux(args ...string) string {
	s.t.Helper()
	return s.run(append([]string{"tmux", "-u", "-S", agent.StoredSocket(s.project)}, args...)...)
}

// pane returns a role's pane, which is zero if it has none or tmux is down.
func (s stage) pane(role string) agent.Pane {
	panes, _, _ := agent.Panes(tmux.Server{Socket: agent.StoredSocket(s.project)})
	return panes[role]
}

// signal signals a process of the stage's own.
func (s stage) signal(pid int, signal syscall.Signal) {
	s.t.Helper()
	if pid <= 1 {
		s.t.Fatalf("no process to signal: %d", pid)
	}
	s.check(syscall.Kill(pid, signal))
}
