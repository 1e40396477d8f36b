package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/internal/proc"
	"swarmforge/internal/testbed"
	"swarmforge/launcher/daemon"
)

var (
	fullSoak = flag.Bool("soak", false, "run the full form of TestSoak")
	soakSeed = flag.Uint64("soak.seed", 1, "decides whom TestSoak kills, and which wakes it drops")
)

// soakSize says how much a soak does. Each round is one task, which passes
// through every role, and some notes to all roles.
type soakSize struct{ roles, rounds, notes, kills int }

func (z soakSize) handoffs() int { return z.rounds * (1 + z.roles + z.notes*z.roles) }

// soakLimits retry sooner than the defaults, and let an agent be killed without end.
const soakLimits = `[limits]
retry_after = "300ms"
retries = 10
remind_after = "2s"
reminders = 10
crashes = 1000
`

type soak struct {
	stage
	soakSize
	names []string
	dice  *rand.Rand
	book  *ledger.Ledger

	delivered, completed map[string]int // by role and mail
	landed               map[string]int // by task
	hops                 map[string]int // by role and task
	killed               map[string]int // by kind of victim
	wakes                int
}

// TestSoak has puppets work through much mail while they drop one wake in ten,
// and while they, the daemon and tmux are killed.
func TestSoak(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the daemon's memory and descriptors are read from /proc")
	}
	t.Parallel()
	s := &soak{
		roles: 4, rounds: 8, notes: 3, kills: 9, dice: rand.New(rand.NewPCG(*soakSeed, 0)),
		delivered: map[string]int{}, completed: map[string]int{}, landed: map[string]int{}, hops: map[string]int{}, killed: map[string]int{},
	}
	if *fullSoak {
		s.soakSize = soakSize{roles: 16, rounds: 160, notes: 3, kills: 240}
	}
	var conf strings.Builder
	for i := range s.roles {
		name := fmt.Sprintf("r%02d", i)
		s.names = append(s.names, name)
		fmt.Fprintf(&conf, "window %s puppet %s -work -drop 0.1 -seed %d\n", name, strings.Replace(name, "r00", "master", 1), s.dice.Uint32())
	}
	s.stage = newStage(t, conf.String(), soakLimits)
	s.book = s.ledger()

	start := time.Now()
	// The last daemon lives through the second half, so that a leak can show.
	s.play(0, s.rounds/2, true)
	s.play(s.rounds/2, s.rounds*5/8, false)
	early := s.footprint()
	s.play(s.rounds*5/8, s.rounds, false)
	late := s.footprint()
	// A git that the daemon is still waiting for holds descriptors, and gives them back.
	s.until("the daemon's descriptors stay flat", func() bool {
		late.descriptors = s.footprint().descriptors
		return late.descriptors <= early.descriptors+2
	})
	t.Logf("%d handoffs (%d of commits) through %d roles in %v; killed %v; %d of %d wakes dropped; the daemon went from %+v to %+v",
		len(s.completed), len(s.hops), s.roles, time.Since(start).Round(time.Second), s.killed, s.count("dropped"), s.wakes, early, late)
	if late.pid != early.pid || late.megabytes > early.megabytes+5 {
		t.Error("the daemon's memory did not stay flat")
	}
	s.audit()

	s.run("close-swarm")
	s.until("the end of every process", func() bool { return len(proc.Family(nil, "WORK="+s.Work)) == 0 })
}

// play sends some rounds, with their share of the kills, and waits until all is done.
func (s *soak) play(from, to int, daemonToo bool) {
	for round := from; round < to; round++ {
		s.await(func() bool { return round-len(s.landed) < s.roles }) // bounds the work under way
		s.run("swarm", "send", s.names[0], fmt.Sprintf("start t%d", round))
		for range s.notes {
			s.run("swarm", "send", strings.Join(s.names, ","), "Take note")
		}
		for range s.kills*(round+1)/s.rounds - s.kills*round/s.rounds {
			time.Sleep(time.Duration(s.dice.IntN(300)) * time.Millisecond)
			s.kill(daemonToo)
		}
	}
	want := soakSize{s.roles, to, s.notes, 0}.handoffs()
	s.await(func() bool { return len(s.completed) >= want && len(s.landed) == to })
}

// kill kills the daemon, tmux or an agent. They take turns, so that even the
// short form has each.
func (s *soak) kill(daemonToo bool) {
	switch turn := s.killed["agents"] + s.killed["daemons"] + s.killed["servers"]; {
	case turn%2 == 0 && daemonToo:
		s.killDaemon()
		s.killed["daemons"]++
	case turn%10 == 1:
		s.until("a tmux server", func() bool { return s.pane(s.names[0]).ID != "" })
		s.killTmux()
		s.killed["servers"]++
	default:
		role := s.names[s.dice.IntN(s.roles)]
		s.until(role+" to kill", func() bool {
			p := s.pane(role)
			return p.ID != "" && !p.Dead && syscall.Kill(p.PID, syscall.SIGKILL) == nil
		})
		s.killed["agents"]++
	}
}

// await follows the journal until done holds, and fails if mail stops moving.
func (s *soak) await(done func() bool) {
	s.t.Helper()
	for moved := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		s.check(s.book.Follow(s.project, func(e journal.Event) {
			if s.tally(e); e.Type == journal.Completed {
				moved = time.Now()
			}
		}))
		if done() {
			return
		}
		if time.Since(moved) > 2*testbed.Patience {
			s.t.Fatalf("the swarm stalled with %d of %d handoffs done", len(s.completed), len(s.delivered))
		}
	}
}

func (s *soak) tally(e journal.Event) {
	switch e.Type {
	case journal.Delivered:
		s.delivered[e.Role+"/"+e.ID]++
		if e.Task != "" {
			s.hops[e.Role+"/"+e.Task]++
		}
	case journal.Completed:
		s.completed[e.Role+"/"+e.ID]++
	case journal.Landed:
		s.landed[e.Task]++
	case journal.Woke:
		s.wakes++
	case journal.Attention, journal.Failed, journal.Held:
		s.t.Errorf("the person was needed: %s %s: %s", e.Type, e.Role, e.Text)
	}
}

// audit checks the journal, the puppets' own records and git for anything that
// was lost or done twice.
func (s *soak) audit() {
	for what, c := range map[string]struct {
		counts map[string]int
		want   int
	}{
		"delivered": {s.delivered, s.handoffs()}, "completed": {s.completed, s.handoffs()},
		"handed on": {s.hops, s.rounds * s.roles}, "landed": {s.landed, s.rounds},
	} {
		if len(c.counts) != c.want {
			s.t.Errorf("%d were %s, want %d", len(c.counts), what, c.want)
		}
		for name, n := range c.counts {
			if n != 1 {
				s.t.Errorf("%s was %s %d times", name, what, n)
			}
		}
	}
	shown := map[string]bool{}
	for _, role := range s.names {
		done := map[string]bool{}
		for _, line := range s.lines(role, "worked") {
			verb, item, _ := strings.Cut(strings.TrimSpace(line), " ")
			if done[item] {
				s.t.Errorf("%s had finished %s, and then: %s", role, item, verb)
			}
			done[item], shown[role+"/"+filepath.Base(item)] = verb == "done", true
		}
	}
	if want := s.handoffs() - s.rounds; len(shown) != want { // a task that lands needs no work
		s.t.Errorf("the agents were shown %d items, want %d", len(shown), want)
	}
	if files := strings.Count(s.run("git", "ls-tree", "-r", "--name-only", "HEAD", "tasks"), "\n"); files != s.rounds*s.roles {
		s.t.Errorf("%d files have landed, want %d", files, s.rounds*s.roles)
	}
}

func (s *soak) count(kind string) (lines int) {
	for _, role := range s.names {
		lines += len(s.lines(role, kind))
	}
	return lines
}

type footprint struct{ pid, megabytes, descriptors int }

// footprint measures the daemon at rest.
func (s *soak) footprint() footprint {
	for _, role := range s.names {
		s.awaitState(role, "idle")
	}
	f := footprint{pid: daemon.PID(s.project)}
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", f.pid))
	s.check(err)
	pages, err := strconv.Atoi(strings.Fields(string(statm))[1])
	s.check(err)
	open, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", f.pid))
	s.check(err)
	f.megabytes, f.descriptors = pages*os.Getpagesize()>>20, len(open)
	return f
}
