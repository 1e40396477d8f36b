package real

import (
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"swarmforge/adapters"
	"swarmforge/internal/journal"
	"swarmforge/internal/mockmodel"
	"swarmforge/internal/tmux"
	"swarmforge/tools/guardrail"
)

func TestALoopingAgentIsStopped(t *testing.T) {
	t.Parallel()
	for _, cli := range []string{"claude", "codex", "pi"} {
		t.Run(cli, func(t *testing.T) {
			t.Parallel()
			const loop = "git status --short"
			var retried atomic.Bool
			crew := &mockmodel.Crew{
				Pace: func(_ string, r *mockmodel.Reply) { r.Delay = 300 * time.Millisecond },
				Work: func(it mockmodel.Item) []mockmodel.Reply {
					if strings.Contains(it.Output, "You were stopped") {
						retried.Store(true)
						return mockmodel.Shell("swarm done")
					}
					return mockmodel.Shell(loop)
				},
			}
			s := newSwarm(t, crew, "swarmforge.conf", "window lead sh master\nwindow maker "+cli+" maker\n")
			s.run("swarm")
			s.run("swarm", "send", "maker", "Go round in circles")
			s.awaitEvents(1, guardrail.Stopped)
			s.awaitState("maker", adapters.Idle)

			steps := crew.Steps("maker")
			told := slices.ContainsFunc(steps, func(step mockmodel.Step) bool { return strings.Contains(step.Output, "of at most 10 identical") })
			if !told {
				t.Error("the warning did not reach the running turn")
			}
			calls := len(slices.DeleteFunc(steps, func(step mockmodel.Step) bool { return step.Shell != loop }))
			if status := s.run("swarm", "status"); calls < 9 || !strings.Contains(status, "stopped at 10 identical calls in a row") {
				t.Errorf("after %d calls:\n%s", calls, status)
			}
			t.Logf("stopped after %d calls", calls)
			s.run("swarm", "retry", "maker")
			s.until("the agent going on", func() bool { return retried.Load() && len(s.ledger().Role("maker").Mail) == 0 })
			if left := s.ledger().AttentionList(); len(left) > 0 {
				t.Errorf("still needs the person: %v", left)
			}
		})
	}
}

func TestAClearedConversationIsFollowed(t *testing.T) {
	t.Parallel()
	crew := &mockmodel.Crew{Pace: func(_ string, r *mockmodel.Reply) { r.Delay = time.Second }}
	s := newSwarm(t, crew, "swarmforge.conf", "window lead claude master\n")
	probe := s.run("swarm", "doctor", "--probe", "claude")
	if !regexp.MustCompile(`(?s)Read as: idle\n.*Read as: drafting "a draft typed by swarm doctor"`).MatchString(probe) || len(s.box.Model.Requests()) > 0 {
		t.Errorf("after %d requests, the probe said\n%s", len(s.box.Model.Requests()), probe)
	}
	s.run("swarm")
	s.awaitState("lead", adapters.Idle)
	first := s.ledger().Role("lead").Conversation.ID
	s.submit("lead", "/clear")
	s.run("swarm", "send", "lead", "Hello")
	s.awaitEvents(1, journal.Conversation)
	if id := s.ledger().Role("lead").Conversation.ID; id == first {
		t.Errorf("the conversation is still %s", id)
	}
}

// submit types a line at a role's prompt, and waits until that is empty again.
func (s *swarm) submit(role, line string) {
	s.t.Helper()
	_, err := s.tmux().Run(tmux.Command{"send-keys", "-t", s.pane(role).ID, "-l", line})
	s.check(err)
	s.awaitState(role, adapters.Drafting)
	_, err = s.tmux().Run(tmux.Command{"send-keys", "-t", s.pane(role).ID, "Enter"})
	s.check(err)
	s.awaitState(role, adapters.Idle)
}
