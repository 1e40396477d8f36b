package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/internal/journal"
	"swarmforge/internal/proc"
	"swarmforge/launcher/daemon"
)

const (
	twoPuppets = onePuppet + "\nwindow maker puppet maker"
	nagging    = "[limits]\nremind_after = \"300ms\"\n"
)

// killDaemon kills the daemon, and returns when another has taken over.
func (s stage) killDaemon() {
	s.t.Helper()
	s.until("a daemon", func() bool { return proc.Alive(daemon.PID(s.project)) })
	old := daemon.PID(s.project)
	s.signal(old, syscall.SIGKILL)
	s.until("a new daemon", func() bool { pid := daemon.PID(s.project); return pid != old && proc.Alive(pid) })
}

func (s stage) killTmux() {
	s.t.Helper()
	pid, err := strconv.Atoi(strings.TrimSpace(s.tmux("display-message", "-p", "#{pid}")))
	s.check(err)
	s.signal(pid, syscall.SIGKILL)
}

// hold has a role take a note when it is woken, and keep it.
func (s stage) hold(role string) {
	s.t.Helper()
	s.run("swarm", "send", role, "Keep this")
	s.wakeOnce(role)
	s.as(role, "swarm", "next")
}

// handOn has a role commit a file and finish with these arguments.
func (s stage) handOn(role string, args ...string) {
	s.t.Helper()
	s.as(role, "sh", "-c", `date +%s%N >"$0.txt" && git add "$0.txt" && git commit -qm Work`, role)
	s.as(role, append([]string{"swarm", "done"}, args...)...)
}

// conversation returns the flag and the id with which a puppet started for the nth time.
func (s stage) conversation(role string, n int) (flag, id string) {
	s.t.Helper()
	args := strings.Fields(s.awaitLines(role, "starts", n)[n-1])
	return args[0], args[1]
}

func TestLostAgentResumes(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(stage){
		"crash":   func(s stage) { s.cue("lead", "exit 3") },
		"kill":    func(s stage) { s.signal(s.pane("lead").PID, syscall.SIGKILL) },
		"session": func(s stage) { s.tmux("kill-session", "-t", s.pane("lead").ID) },
		"server":  stage.killTmux,
		"restart": func(s stage) { s.run("swarm", "restart", "lead") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStage(t, twoPuppets, "")
			s.hold("lead")
			s.check(settle(s.Bed))
			_, first := s.conversation("lead", 1)
			lost := time.Now()
			lose(s)
			if flag, id := s.conversation("lead", 2); flag != "-resume" || id != first {
				t.Errorf("it started with %s %s, want its conversation %s", flag, id, first)
			}
			t.Logf("back after %v", time.Since(lost))
			s.awaitLines("lead", "heard", 2)
			if out := s.as("lead", "swarm", "next"); !strings.Contains(out, "Keep this") {
				t.Errorf("its task is lost: %s", out)
			}
			s.run("swarm", "send", "maker", "Hello")
			s.wakeOnce("maker")
			if name != "server" {
				s.awaitLines("maker", "starts", 1)
			}
		})
	}
}

func TestOnlyAbandonedGitLocksAreRemoved(t *testing.T) {
	t.Parallel()
	s := newStage(t, onePuppet, "", "file", "one")
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(s.Project, ".git", name))
		return err == nil
	}
	// The person is writing a commit message, for which git holds the index.
	s.check(s.Write("file", "two"))
	commit := s.Cmd("git", "-c", `core.editor=until [ -e "$WORK/go" ]; do sleep 0.05; done; echo Mine >`, "commit", "-a")
	person, err := commit.Start()
	s.check(err)
	defer person.Kill()
	s.until("the person's lock", func() bool { return exists("index.lock") })
	s.check(s.Write(".git/refs/swarm/tasks/greet.lock", ""))
	// A git that lingers in another repository owns nothing here.
	s.run("git", "init", "-q", "../other")
	lingering := s.Cmd("git", "-C", "../other", "cat-file", "--batch")
	input, open, err := os.Pipe()
	s.check(err)
	defer input.Close()
	defer open.Close()
	lingering.Stdin = input
	_, err = lingering.Start()
	s.check(err)

	s.cue("lead", "exit 1")
	s.awaitLines("lead", "starts", 2)
	s.linger(2500 * time.Millisecond)
	s.check(s.Write("../go", ""))
	s.check(person.Wait())
	s.until("the abandoned lock go", func() bool { return !exists("refs/swarm/tasks/greet.lock") })
}

func TestKilledDaemonIsReplaced(t *testing.T) {
	t.Parallel()
	s := newStage(t, onePuppet+" -work", "")
	for i := 1; i <= 3; i++ {
		killed := time.Now()
		s.killDaemon()
		t.Logf("back after %v", time.Since(killed))
		s.run("swarm", "send", "lead", "Hello")
		s.awaitLines("lead", "worked", 2*i)
	}
	s.awaitLines("lead", "starts", 1)
}

func TestRepeatedCrashesLeaveAnAgentDown(t *testing.T) {
	t.Parallel()
	s := newStage(t, twoPuppets, "")
	for i := 1; i <= 5; i++ {
		s.awaitLines("lead", "starts", i)
		s.cue("lead", "exit 7")
	}
	if a := s.awaitAttention("lead", "That was all."); a.Command != "swarm restart lead" || !strings.Contains(a.Text, "status 7") {
		t.Errorf("the entry is %+v", a)
	}
	s.killDaemon()
	s.run("swarm", "send", "lead,maker", "Hello")
	s.wakeOnce("maker")
	s.awaitLines("lead", "starts", 5)

	s.run("swarm", "restart", "lead")
	s.wakeOnce("lead")
	s.awaitNoAttention()
}

func TestQuitAgentStaysStopped(t *testing.T) {
	t.Parallel()
	s := newStage(t, onePuppet, "")
	quit := func(starts int) {
		s.awaitLines("lead", "starts", starts)
		s.awaitState("lead", "idle")
		s.cue("lead", "exit 0")
		s.awaitState("lead", "stopped")
		s.linger(600 * time.Millisecond)
		s.awaitLines("lead", "starts", starts)
	}
	quit(1)
	s.untouched("lead")
	s.hold("lead")
	quit(2)
	s.awaitAttention("lead", "was quit with work unfinished")
	s.run("swarm", "restart", "lead")
	s.awaitLines("lead", "heard", 2)
	s.awaitNoAttention()
}

func TestNoKeyReachesAShell(t *testing.T) {
	t.Parallel()
	const wrapper = "#!/bin/sh\n\"$@\"\nprintf '\\033[H\\033[J$ '\nexec cat >\"$WORK/shell.keys\"\n"
	s := newStage(t, onePuppet, "[role.lead]\nwrap = [\"wrapper\"]\n"+impatient, "../bin/wrapper", wrapper)
	s.awaitState("lead", "idle")
	s.cue("lead", "exit 0")
	s.awaitState("lead", "unknown")
	s.killDaemon()
	s.run("swarm", "send", "lead", "Hello")
	s.awaitAttention("lead", "not known to be an empty prompt")
	s.untouched("shell")
}

func TestIdleAgentIsRemindedTwice(t *testing.T) {
	t.Parallel()
	s := newStage(t, twoPuppets, nagging)
	s.run("swarm", "send", "maker", "Keep this")
	s.wakeOnce("maker")
	s.cue("maker", "busy")
	s.as("maker", "sh", "-c", "swarm next && swarm ask 'Which colour?'")
	s.check(settle(s.Bed))
	s.cue("maker", "idle")
	s.hold("lead")

	s.awaitAttention("lead", "is idle with its work unfinished")
	s.awaitLines("lead", "heard", 3)
	s.wakeOnce("maker") // it waits on the person
}

func TestForwardedWorkDoesNotBlockMail(t *testing.T) {
	t.Parallel()
	s := newStage(t, twoPuppets, "")
	s.handOn("lead", "--task", "greet")
	s.wakeOnce("maker")
	s.as("maker", "sh", "-c", `swarm next && git commit -q --allow-empty -m Work &&
		printf 'type: git_handoff\nto: lead\ntask: greet\n' >draft && swarm_handoff.sh draft`)
	s.run("swarm", "send", "maker", "Something else")
	s.awaitLines("maker", "heard", 2)
	if out := s.as("maker", "swarm", "next"); !strings.Contains(out, "Something else") {
		t.Errorf("it was shown %s", out)
	}
}

func TestSlowGatesEndInAWake(t *testing.T) {
	t.Parallel()
	const slow = "#!/bin/sh\nsleep 5.2\necho The answer is wrong\nexit 1\n"
	s := newStage(t, twoPuppets, nagging+"[gates]\ntest = \"slow\"", "../bin/slow", slow)
	s.run("swarm", "send", "lead", "Keep this")
	s.wakeOnce("lead")
	s.cue("lead", "busy")
	s.as("lead", "sh", "-c", "swarm next && echo work >work.go && git add work.go && git commit -qm Work")
	done, err := s.As("lead", "swarm", "done", "--task", "greet")
	s.check(err)
	gates, err := done.Start()
	s.check(err)
	defer gates.Kill()
	team, err := handoff.LoadTeam(s.project)
	s.check(err)
	s.until("the command at work", func() bool { return desk.Working(team.Members[0].Mailbox) })
	s.cue("lead", "idle")

	if gates.Wait() == nil {
		t.Fatal("the gate passed")
	}
	s.until("a second wake", func() bool { return len(s.events(journal.Woke)) > 1 })
	if why := s.events(journal.Woke)[1].Kind; why != "resume" {
		t.Errorf("it was woken with a %s", why)
	}
	if out := s.as("lead", "swarm", "next"); !strings.Contains(out, "The answer is wrong") {
		t.Errorf("it was shown %s", out)
	}
}

func TestRateLimitIsWaitedOut(t *testing.T) {
	t.Parallel()
	s := newStage(t, onePuppet, nagging+`rate_limit_wait = "400ms"`)
	s.run("swarm", "send", "lead", "Keep this")
	s.wakeOnce("lead")
	s.cue("lead", "busy")
	s.as("lead", "swarm", "next")
	s.cue("lead", "say Limit reached. Try again in 2 seconds.")
	limited := time.Now().Truncate(time.Millisecond)
	s.cue("lead", "idle")

	// The limit outlasts its reset, so the wake is repeated.
	s.until("two more wakes", func() bool { return len(s.events(journal.Woke)) >= 3 })
	for _, e := range s.events(journal.Woke)[1:] {
		if e.Kind != "resume" || e.Time.Before(limited.Add(2*time.Second)) {
			t.Errorf("a %s came %v into the limit", e.Kind, e.Time.Sub(limited))
		}
	}
	s.cue("lead", "say Back at work.")
	s.as("lead", "swarm", "done")
	s.awaitState("lead", "idle")
	s.awaitNoAttention()
}

func TestLazyRoleStartsWithItsFirstMail(t *testing.T) {
	t.Parallel()
	s := newStage(t, twoPuppets, "[role.maker]\nlazy = true")
	s.run("swarm")
	s.awaitState("maker", "stopped")
	s.awaitLines("maker", "starts", 0)
	s.run("swarm", "send", "maker", "Hello")
	s.wakeOnce("maker")
}

func TestFreshRoleHasAConversationForEachTask(t *testing.T) {
	t.Parallel()
	s := newStage(t, twoPuppets+"\nwindow checker puppet checker", "[role.maker]\nfresh = true")
	var ids []string
	for i, task := range []string{"one", "two"} {
		s.handOn("lead", "--task", task)
		s.awaitLines("maker", "heard", i+1)
		flag, id := s.conversation("maker", i+1)
		if flag != "-new" || slices.Contains(ids, id) {
			t.Fatalf("task %s began with %s %s", task, flag, id)
		}
		ids = append(ids, id)
		s.as("maker", "swarm", "next")
		s.handOn("maker")
	}
	s.check(settle(s.Bed))
	s.as("checker", "sh", "-c", "swarm next && swarm done --back 'Try again'")
	s.awaitLines("maker", "heard", 3)
	if flag, id := s.conversation("maker", 3); flag != "-resume" || id != ids[0] {
		t.Errorf("rework began with %s %s, want the conversation %s", flag, id, ids[0])
	}
}

func TestPauseAndWake(t *testing.T) {
	t.Parallel()
	s := newStage(t, onePuppet+" -work", "")
	s.run("swarm", "pause")
	s.run("swarm", "send", "lead", "Hello")
	s.linger(600 * time.Millisecond)
	s.untouched("lead")
	s.run("swarm", "resume")
	s.awaitLines("lead", "worked", 2)

	s.until("the turn's end", func() bool { return s.file("lead", "cued") != "" })
	s.run("swarm", "wake", "lead")
	s.awaitLines("lead", "heard", 2)
}
