package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/internal/project"
	"swarmforge/internal/testbed"
)

func TestFloodDelaysNoUrgentMail(t *testing.T) {
	t.Parallel()
	b := newBed(t,
		"swarmforge.conf", "window a standin a\nwindow b standin b\nwindow c standin c\n",
		"swarmforge.toml", "[limits]\nretry_after = \"5m\"\n")
	b.run("swarm")
	p := project.Project{Root: b.Project}
	team, err := handoff.LoadTeam(p)
	b.check(err)

	box := team.First().Mailbox
	var names []string
	for i := range 1001 {
		note := handoff.NewNote("a", []string{"b"}, fmt.Sprint(i))
		if i == 1000 {
			note = handoff.NewNote("a", []string{"c"}, "urgent").Set(handoff.Priority, handoff.Urgent)
		}
		name, err := box.Stage(note, time.Now())
		b.check(err)
		names = append(names, name)
	}
	b.check(box.Publish(names...))
	b.check(settle(b.Bed))

	for _, role := range []string{"b", "c"} {
		b.check(testbed.Await(func() error {
			if heard, _ := os.ReadFile(filepath.Join(b.Work, role+".heard")); strings.Count(string(heard), "\n") != 1 {
				return fmt.Errorf("%s heard %q, want one wake", role, heard)
			}
			return nil
		}))
	}
	var order []string
	_, err = journal.Read(ledger.JournalPath(p), 0, nil, func(e journal.Event) {
		if e.Type == journal.Delivered {
			order = append(order, e.Role)
		}
	})
	b.check(err)
	if i := slices.Index(order, "c"); len(order) != 1001 || i > 900 {
		t.Errorf("the urgent note was delivery %d of %d", i+1, len(order))
	}
}
