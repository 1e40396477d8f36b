package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"swarmforge/internal/journal"
)

const twoWorkers = onePuppet + " -work\nwindow maker puppet maker -work"

// land has working puppets take one task from the person's note to its landing.
func (s stage) land(task string) {
	s.t.Helper()
	before := len(s.events(journal.Landed))
	s.run("swarm", "send", "lead", "start "+task)
	s.until(task+" land", func() bool { return len(s.events(journal.Landed)) > before })
	s.awaitState("lead", "idle")
}

// talkTo types a message at a role from a terminal, and detaches.
func (s stage) talkTo(role string) {
	s.t.Helper()
	term := s.openTerminal(80, "swarm", "attach", role)
	term.shows("❯")
	time.Sleep(1100 * time.Millisecond) // tmux tells a key from the attaching only to the second
	term.press("Mind the tabs\r")
	s.until("the message", func() bool { return strings.Contains(s.file(role, "heard"), "Mind the tabs") })
	s.tmux("detach-client", "-s", "=swarmforge-"+role)
}

func TestFirstRoleIsRenewedBetweenTasks(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		settings      string
		between       func(stage)
		conversations int
	}{
		"left alone": {"", func(stage) {}, 2},
		"not fresh":  {"role.lead.fresh = false", func(stage) {}, 1},
		"typed in":   {"", func(s stage) { s.talkTo("lead") }, 1},
		"new daemon": {"", func(s stage) {
			s.check(settle(s.Bed)) // one that dies at the landing itself keeps the conversation
			s.killDaemon()
		}, 2},
		"typed in, then closed": {"", func(s stage) {
			s.talkTo("lead")
			s.until("the key on record", func() bool {
				_, err := os.Stat(s.project.State("agents", "lead", "spoken"))
				return err == nil
			})
			s.run("close-swarm")
			s.run("swarm")
		}, 1},
		"question": {"", func(s stage) { s.as("lead", "swarm", "ask", "--default", "Red", "Which colour?") }, 1},
		"open task": {"", func(s stage) {
			s.cue("maker", "dialog")
			s.handOn("lead", "--task", "stuck")
			s.check(settle(s.Bed))
		}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStage(t, twoWorkers, c.settings)
			s.land("one")
			c.between(s)
			done := len(s.lines("lead", "worked"))
			s.run("swarm", "send", "lead", "Hello")
			s.awaitLines("lead", "worked", done+2)
			s.awaitState("lead", "idle")
			s.run("swarm", "send", "lead", "And another thing") // nothing has landed since
			s.awaitLines("lead", "worked", done+4)
			if starts := s.file("lead", "starts"); strings.Count(starts, "-new") != c.conversations {
				t.Errorf("it started with %q", starts)
			}
		})
	}
}

func TestOnlyNewRulesCostAConversation(t *testing.T) {
	t.Parallel()
	s := newStage(t, twoPuppets, "")
	s.talkTo("lead")
	_, first := s.conversation("lead", 1)
	s.check(s.Write("swarmforge.conf", onePuppet+"\nwindow tidier puppet tidier\nwindow maker puppet maker\ncard quick lead maker\n"))
	s.run("swarm")
	s.run("swarm", "send", "lead,maker", "Hello")
	s.awaitLines("lead", "heard", 2)
	s.wakeOnce("maker")
	s.awaitLines("lead", "starts", 1)
	s.awaitLines("maker", "starts", 1)

	s.check(s.Write("swarmforge/roles/lead.prompt", "Always whistle."))
	if out := s.run("swarm"); !strings.Contains(out, "New rules for lead:") {
		t.Errorf("swarm said %s", out)
	}
	s.awaitAttention("lead", "without what you typed in "+first)
	s.run("swarm", "retry", "lead")
	s.awaitNoAttention()
}

func TestLocksThatMayHaveAnOwnerStay(t *testing.T) {
	t.Parallel()
	s := newStage(t, onePuppet, "")
	path := func(name string) string { return filepath.Join(s.Project, ".git", name) }
	const old, open, abandoned = "refs/heads/mine.lock", "index.lock", "HEAD.lock"
	for _, name := range []string{old, open, abandoned} {
		s.check(s.Write(".git/"+name, ""))
	}
	// Its owner cannot be seen, as from inside a container.
	s.check(os.Chtimes(path(old), time.Time{}, time.Now().Add(-time.Minute)))
	editor, err := os.Open(path(open))
	s.check(err)
	defer editor.Close()

	s.cue("lead", "exit 1")
	s.until("the abandoned lock go", func() bool { _, err := os.Stat(path(abandoned)); return err != nil })
	s.linger(200 * time.Millisecond)
	for _, name := range []string{old, open} {
		_, err := os.Stat(path(name))
		s.check(err)
	}
}
