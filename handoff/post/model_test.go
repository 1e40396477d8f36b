package post_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"swarmforge/handoff"
)

// TestMailboxAgainstAModel drives sends, deliveries, takes, crashes and clock
// steps at random. Each note must reach each recipient once, and one sender's
// notes of one priority must be taken in the order they were sent.
func TestMailboxAgainstAModel(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "25", "rapid.steps": "50", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			if err := f.Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
	scratch := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		root, err := os.MkdirTemp(scratch, "")
		if err != nil {
			t.Fatal(err)
		}
		w := newWorld(t, root, false)
		roles := rapid.SampledFrom(w.team.Names())
		crashAt := rapid.IntRange(-8, 12) // it crashes only for some of the positive ones
		owed := map[string][]string{}     // by recipient: "PRIORITY SENDER NUMBER"
		sent := 0

		work := func(role string, crashAt int) {
			d := w.desk(role)
			waiting, before := w.mail(role, handoff.New), w.mail(role, handoff.InProcess)
			w.crashing(crashAt, func() error {
				if len(before) > 0 {
					return d.Complete(d.Me.Batch)
				}
				return d.Ready(d.Me.Batch)
			})
			for _, taken := range w.mail(role, handoff.InProcess) {
				for _, left := range w.mail(role, handoff.New) {
					if slices.Contains(waiting, taken) && (left[:2] < taken[:2] || left[:4] == taken[:4] && left < taken) {
						t.Fatalf("%s took %q before %q", role, taken, left)
					}
				}
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"send": func(t *rapid.T) {
				from, to := roles.Draw(t, "from"), rapid.SliceOfNDistinct(roles, 1, 4, rapid.ID).Draw(t, "to")
				priority := rapid.SampledFrom([]string{"10", "50"}).Draw(t, "priority")
				sent++
				text := fmt.Sprintf("%s %s %03d", priority, from, sent)
				if !w.crashing(crashAt.Draw(t, "crash"), func() error {
					_, err := w.desk(from).Send(handoff.NewNote(from, to, text).Set(handoff.Priority, priority))
					return err
				}) {
					for _, role := range to {
						owed[role] = append(owed[role], text)
					}
				}
			},
			"carry": func(t *rapid.T) { w.crashing(crashAt.Draw(t, "crash"), w.carry) },
			"work":  func(t *rapid.T) { work(roles.Draw(t, "role"), crashAt.Draw(t, "crash")) },
			"clock": func(t *rapid.T) {
				w.now = w.now.Add(time.Duration(rapid.IntRange(-3600, 3600).Draw(t, "by")) * time.Second)
			},
			"": func(t *rapid.T) {
				for _, role := range w.team.Names() {
					has := w.mail(role, inbox...)
					slices.Sort(has)
					for i, text := range has {
						if !slices.Contains(owed[role], text) || i > 0 && has[i-1] == text {
							t.Fatalf("%s has %q, and is owed %q", role, has, owed[role])
						}
					}
				}
			},
		})

		w.check(w.carry())
		total := 0
		for role, texts := range owed {
			for len(w.mail(role, handoff.New, handoff.InProcess)) > 0 {
				work(role, 0)
			}
			slices.Sort(texts)
			w.expect(role, []handoff.Folder{handoff.Completed}, texts...)
			total += len(texts)
		}
		w.check(w.carry())
		w.checkJournal(total, total)
	})
}
