package post_test

import (
	"os"
	"slices"
	"testing"

	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/internal/refusal"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME": "Test", "GIT_AUTHOR_EMAIL": "test@example.com",
		"GIT_COMMITTER_NAME": "Test", "GIT_COMMITTER_EMAIL": "test@example.com",
	} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

var inbox = []handoff.Folder{handoff.New, handoff.InProcess, handoff.Completed}

// atEachStep calls try with 1, 2, 3... until it reports that nothing crashed.
func atEachStep(t *testing.T, least int, try func(n int) (crashed bool)) {
	t.Helper()
	n := 1
	for try(n) {
		n++
	}
	if n <= least {
		t.Errorf("only %d steps were tried, want at least %d", n-1, least)
	}
}

func (w *world) expect(role string, folders []handoff.Folder, want ...string) {
	w.t.Helper()
	got := w.mail(role, folders...)
	if slices.Sort(got); !slices.Equal(got, want) {
		w.t.Fatalf("%s has %q in %s, want %q", role, got, folders, want)
	}
}

func TestDaemonCrashesInABroadcast(t *testing.T) {
	atEachStep(t, 10, func(n int) bool {
		w := newWorld(t, t.TempDir(), false)
		roles := []string{"a", "b", "c", "d"}
		_, err := w.desk("c").Send(handoff.NewNote("c", roles, "hello"))
		w.check(err)
		crashed := w.crashing(n, w.carry)

		// Whoever has it finishes it before the daemon is back.
		finish := func() {
			for _, role := range roles {
				if d := w.desk(role); len(w.mail(role, handoff.New)) > 0 {
					w.check(d.Ready(d.Me.Batch))
					w.check(d.Complete(d.Me.Batch))
				}
			}
		}
		finish()
		w.check(w.carry())
		finish()
		w.check(w.carry())
		for _, role := range roles {
			w.expect(role, inbox, "hello")
			w.expect(role, []handoff.Folder{handoff.Completed}, "hello")
		}
		w.checkJournal(4, 4)
		return crashed
	})
}

// TestHelperCrashes takes two tasks from a through c to the batch role d and home,
// with one command crashing. Its agent then does what a restarted agent would:
// it runs swarm next, and swarm done if that shows the same task.
func TestHelperCrashes(t *testing.T) {
	type step struct {
		role   string
		commit string
		finish *desk.Finish // nil for swarm next
	}
	steps := []step{
		{"a", "1.spec", &desk.Finish{Task: "one", To: "c"}},
		{"a", "2.spec", &desk.Finish{Task: "two", To: "d"}},
		{"c", "", nil},
		{"c", "1.txt", &desk.Finish{}},
		{"d", "", nil},
		{"d", "review.txt", &desk.Finish{}},
		{"a", "", nil},
	}
	for _, victim := range []int{0, 2, 3, 4, 5, 6} {
		atEachStep(t, 4, func(n int) (crashed bool) {
			w := newWorld(t, t.TempDir(), true)
			for i, s := range steps {
				d := w.desk(s.role)
				command := d.Next
				if s.finish != nil {
					w.commit(s.role, s.commit)
					command = func() error { return d.Done(*s.finish) }
				}
				if i != victim {
					w.check(command())
				} else if crashed = w.crashing(n, command); crashed {
					w.check(w.carry())
					w.check(d.Next())
					if err := command(); !refusal.Is(err) {
						w.check(err)
					}
				}
				w.check(w.carry())
			}
			// A batch that was cut short leaves the rest for the next.
			if len(w.mail("d", handoff.InProcess)) > 0 {
				w.check(w.desk("d").Done(desk.Finish{Task: w.mail("d", handoff.InProcess)[0], NoChanges: true}))
				w.check(w.carry())
				w.check(w.desk("a").Next())
				w.check(w.carry())
			}
			done := []handoff.Folder{handoff.Completed}
			for role, tasks := range map[string][]string{"a": {"one", "two"}, "c": {"one"}, "d": {"one", "two"}} {
				w.expect(role, inbox, tasks...)
				w.expect(role, done, tasks...)
			}
			w.checkJournal(5, 5)
			if open := w.office.Book.TaskNames(); len(open) > 0 {
				t.Fatalf("still open: %q", open)
			}
			return crashed
		})
	}
}
