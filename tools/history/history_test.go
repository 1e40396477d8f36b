package history

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"swarmforge/constitution"
	"swarmforge/handoff"
	"swarmforge/internal/durable"
	"swarmforge/internal/project"
	"swarmforge/tools/queue"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// finishedMail returns two roles that share a mailbox of finished mail.
func finishedMail(t *testing.T) *handoff.Team {
	p := project.Project{Root: t.TempDir()}
	team := handoff.NewTeam(p, &constitution.Config{}, []project.Row{{Role: "a", Dir: p.Root}, {Role: "b", Dir: p.Root}})
	box := team.Members[0].Mailbox
	must(t, errors.Join(box.Make(), os.Mkdir(box.Path(handoff.Completed, "batch_1"), 0o700)))
	for i, path := range []string{"sent/1", "sent/2", "inbox/completed/1", "inbox/completed/batch_1/2", "inbox/completed/batch_1/3"} {
		note := handoff.NewNote(team.Names()[i%2], []string{team.Names()[i%2]}, "not UTF-8: \xff")
		must(t, os.WriteFile(filepath.Join(box.Dir, path+handoff.Ext), note.Bytes(), 0o600))
	}
	return team
}

func totals(t *testing.T, team *handoff.Team) string {
	var out bytes.Buffer
	queues, err := queue.Read(team)
	must(t, errors.Join(err, queues.Print(&out), Export(team, &out, func(...string) *strings.Replacer { return strings.NewReplacer() })))
	return strings.Join(slices.Sorted(strings.Lines(out.String())), "")
}

func TestACrashWhileArchivingChangesNoTotal(t *testing.T) {
	for steps, crashed := 0, true; crashed; steps++ {
		team := finishedMail(t)
		want, left := totals(t, team), steps
		func() {
			defer func() { durable.Crash, crashed = nil, recover() != nil }()
			durable.Crash = func() {
				if left--; left < 0 {
					panic("crash")
				}
			}
			_, err := Archive(team, false)
			must(t, err)
		}()
		afterCrash := totals(t, team)
		_, err := Archive(team, false)
		must(t, err)
		files, err := list(team, handoff.Sent, handoff.Completed)
		must(t, err)
		if got := totals(t, team); afterCrash != want || got != want || len(files) > 0 {
			t.Fatalf("a crash after %d steps gave\n%s\nand then, with %d files left,\n%s\nwant\n%s", steps, afterCrash, len(files), got, want)
		}
	}
}
