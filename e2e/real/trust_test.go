package real

import (
	"strings"
	"testing"
	"time"

	"swarmforge/internal/journal"
	"swarmforge/internal/mockmodel"
	"swarmforge/internal/tmux"
)

// These CLIs cannot be told to trust a project for one run, so a new user meets their dialog.
func TestTrustIsLeftToThePerson(t *testing.T) {
	t.Parallel()
	for cli, c := range map[string]struct {
		settings, untrusted string
		answer              []string
	}{
		"claude":  {".claude.json", `s/"hasTrustDialogAccepted": true//`, []string{"Down", "Enter"}},
		"copilot": {".copilot/config.json", `s/\[.*\]/[]/`, []string{"Enter"}},
	} {
		t.Run(cli, func(t *testing.T) {
			t.Parallel()
			s := newSwarm(t, &mockmodel.Crew{}, "swarmforge.conf", "window lead "+cli+" master\n")
			s.run("sed", "-i", c.untrusted, s.box.Home+"/"+c.settings)
			s.run("swarm")
			s.run("swarm", "send", "lead", "Hello")
			s.until("the question on the attention list", func() bool {
				list := s.ledger().AttentionList()
				return len(list) == 1 && strings.Contains(strings.ToLower(list[0].Text), "trust")
			})
			if wakes := s.events(journal.Woke); len(wakes) > 0 {
				t.Fatalf("it was woken before the answer: %v", wakes)
			}
			for _, key := range c.answer {
				_, err := s.tmux().Run(tmux.Command{"send-keys", "-t", s.pane("lead").ID, key})
				s.check(err)
				time.Sleep(300 * time.Millisecond) // keys that come together are taken for a paste
			}
			s.awaitEvents(1, journal.Completed)
		})
	}
}
