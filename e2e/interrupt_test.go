package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

const (
	puppetLogs = `homes = ["$WORK"]
files = ["*.jsonl"]
head = [{ folder = "cwd" }]
usage = [{ input = "tokens" }]
call = [{ when = { type = "call" }, name = "tool" }]
`
	threePuppets = twoPuppets + "\nwindow checker puppet checker"
)

// setToWork has a role take a note, in a turn that goes on.
func (s stage) setToWork(role string) {
	s.t.Helper()
	s.hold(role)
	s.cue(role, "busy")
	s.awaitState(role, "busy")
}

func TestASpentBudgetEndsTheTurn(t *testing.T) {
	t.Parallel()
	s := newStage(t, threePuppets, "limits.swarm_tokens = 100", "swarmforge/adapters/puppet.transcript.toml", puppetLogs)
	s.setToWork("checker")
	s.cue("checker", "dialog")
	s.setToWork("maker")
	s.talkTo("maker")
	s.talkTo("lead")
	s.cue("lead", "busy")
	s.awaitState("lead", "busy")
	s.check(s.Write("../maker.jsonl", fmt.Sprintf(`{"cwd": %q, "tokens": 150}`, s.project.Worktree("maker"))))
	s.awaitState("maker", "idle")
	s.awaitState("lead", "idle")

	// A dialog is no end of a turn.
	s.linger(1500 * time.Millisecond)
	s.uninterrupted("checker")
	s.cue("checker", "busy")
	s.awaitState("checker", "idle")

	s.check(s.Write("swarmforge.toml", "limits.swarm_tokens = 1000"))
	if out := s.run("swarm"); strings.Contains(out, "budget") {
		t.Errorf("with the budget raised, swarm said %s", out)
	}
	s.awaitLines("maker", "heard", 3) // long before a reminder
	s.awaitLines("checker", "heard", 2)

	for _, role := range []string{"lead", "maker"} { // no mail holds what the person asked
		s.awaitAttention(role, "ask again")
		s.run("swarm", "retry", role)
	}
	s.awaitNoAttention()
}

func TestAWarningSparesATurnThatNoWakeWouldResume(t *testing.T) {
	t.Parallel()
	s := newStage(t, threePuppets, "", "swarmforge/adapters/puppet.transcript.toml", puppetLogs)
	s.setToWork("maker")
	s.setToWork("checker")
	warn := func(role string) {
		s.repeatCall(role)
		s.linger(300 * time.Millisecond)
		s.uninterrupted(role)
	}
	s.talkTo("maker")
	warn("maker")
	s.run("swarm", "pause")
	warn("checker")
}

func TestGuardrailsFindALogThatBeginsLateInATurn(t *testing.T) {
	t.Parallel()
	for name, meanwhile := range map[string]func(stage){
		"slow start": func(s stage) { s.linger(6 * time.Second) }, // past the first look
		"new daemon": stage.killDaemon,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStage(t, twoPuppets, "", "swarmforge/adapters/puppet.transcript.toml", puppetLogs)
			s.setToWork("maker")
			meanwhile(s)
			s.repeatCall("maker")
		})
	}
}

// repeatCall writes a log in which a role loops, and waits for the warning.
func (s stage) repeatCall(role string) {
	s.t.Helper()
	call := fmt.Sprintf(`{"cwd": %q, "type": "call", "tool": "ls"}`+"\n", s.project.Worktree(role))
	s.check(s.Write("../"+role+".jsonl", strings.Repeat(call, 5)))
	s.until("a warning", func() bool { return len(s.ledger().Role(role).Mail) == 2 })
}

func (s stage) uninterrupted(role string) {
	s.t.Helper()
	if strings.Contains(s.file(role, "keys"), "\x18") {
		s.t.Errorf("%s was interrupted", role)
	}
}
