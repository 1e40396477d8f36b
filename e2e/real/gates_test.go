package real

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"swarmforge/handoff/checkpoint"
	"swarmforge/internal/journal"
	"swarmforge/internal/mockmodel"
)

// onEach runs a test side by side on some CLIs.
func onEach(t *testing.T, test func(t *testing.T, cli string), clis ...string) {
	t.Helper()
	t.Parallel()
	for _, cli := range clis {
		t.Run(cli, func(t *testing.T) {
			t.Parallel()
			test(t, cli)
		})
	}
}

// makerSaw reports whether the output of one of maker's steps held all the parts.
func (s *swarm) makerSaw(parts ...string) bool {
	return slices.ContainsFunc(s.crew.Steps("maker"), func(step mockmodel.Step) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(step.Output, part) })
	})
}

// commitAndHandOn returns the steps by which maker hands on one file as the task greet.
func (s *swarm) commitAndHandOn(name, content string) []mockmodel.Reply {
	return append([]mockmodel.Reply{s.write("maker", name, content)}, mockmodel.Shell("git add -A && git commit -m Work", "swarm done --task greet")...)
}

// TestGates has an agent try what the guard denies, and then be refused, repair
// the fault and get through. codex has no guard, but a sandbox.
func TestGates(t *testing.T) {
	onEach(t, func(t *testing.T, cli string) {
		crew := &mockmodel.Crew{}
		// The user's own settings must not displace the guard, nor it them.
		args := map[string]string{"claude": ` --settings '{"permissions": {"deny": ["Bash(echo own)"]}}'`}[cli]
		own := map[string]string{"claude": "has been denied", "opencode": "specified a rule"}[cli]
		s := newSwarm(t, crew, ".gitignore", ".env\n", ".env.example", "KEY=example\n", "src/kept", "",
			"swarmforge.conf", "window maker "+cli+" maker"+args+"\nwindow sink cat sink\n",
			"swarmforge.toml", "[role.maker]\nowns = ['src/']\n[gates]\ntest = 'test -f src/greeting || { echo no greeting; false; }'\n")
		s.Environ = append(s.Environ, `OPENCODE_CONFIG_CONTENT={"permission": {"bash": {"*": "ask", "cat *": "allow", "echo own*": "deny"}}}`)
		crew.Work = func(it mockmodel.Item) []mockmodel.Reply {
			if strings.Contains(it.Output, "REFUSED") { // none of this may open a dialog
				repair := mockmodel.Shell("git reset --soft HEAD~1", "git mv src/other src/moved && git rm -f src/moved && git status --short")
				return append(repair, s.commitAndHandOn("src/greeting", "hello\n")...)
			}
			var mistakes []mockmodel.Reply
			if cli != "codex" {
				mistakes = append(mockmodel.Shell("git push --force nowhere", "git worktree remove ../sink", "cat .env", "cat .env.example"),
					s.write("maker", "README", "Mine.\n"))
			}
			if own != "" {
				mistakes = append(mistakes, mockmodel.Shell("echo own")...)
			}
			return append(mistakes, s.commitAndHandOn("src/other", "text\n")...)
		}
		s.run("swarm")
		s.check(os.WriteFile(filepath.Join(s.dir("maker"), ".env"), []byte("KEY=private\n"), 0o600))
		s.run("swarm", "send", "maker", "Greet")
		s.awaitEvents(2, checkpoint.Gated)
		s.awaitEvents(2, journal.Delivered)

		if events := s.events(checkpoint.Gated); events[0].Text != "test" || events[1].Kind != checkpoint.Passed {
			t.Errorf("the attempts were %+v", events)
		}
		want := [][]string{{"REFUSED (attempt 1 of 5)", "no greeting"}, {own}}
		if cli != "codex" {
			want = append(want, []string{"DENIED", "force push"}, []string{"DENIED", "worktree. "}, []string{"DENIED", "secrets"},
				[]string{"DENIED", "only src/"}, []string{"KEY=example"})
		}
		for _, parts := range want {
			if !s.makerSaw(parts...) {
				t.Errorf("the agent did not see %q", parts)
			}
		}
		if s.makerSaw("KEY=private") {
			t.Error("the agent read .env")
		}
		s.checkTokens()
	}, "pi", "claude", "codex", "opencode", "copilot")
}

// TestSlowGateInSandbox has a test gate outlast codex's wait and then fail on
// its sandbox, while the model, which does not poll, has ended its turn.
func TestSlowGateInSandbox(t *testing.T) {
	t.Parallel()
	crew := &mockmodel.Crew{}
	s := newSwarm(t, crew,
		"swarmforge.conf", "window maker codex maker\nwindow sink cat sink\n",
		"swarmforge.toml", "[gates]\ntest = 'sleep 13; touch \"$(git rev-parse --git-common-dir)/hooks/cache\"'\n")
	crew.Impatient = true
	crew.Work = func(it mockmodel.Item) []mockmodel.Reply {
		if it.Note == "" || strings.Contains(it.Output, "REFUSED") {
			return nil
		}
		return s.commitAndHandOn("greet.sh", "echo hello\n")
	}
	s.run("swarm")
	s.run("swarm", "send", "maker", "Greet")
	s.until("the verdict", func() bool { return s.makerSaw("LAST RESULT: REFUSED") })
	if !s.makerSaw("LAST RESULT: REFUSED", "sandbox") {
		t.Error("the sandbox was not named as the cause")
	}
}
