package post_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"swarmforge/constitution"
	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/handoff/ledger"
	"swarmforge/handoff/post"
	"swarmforge/internal/durable"
	"swarmforge/internal/git"
	"swarmforge/internal/journal"
	"swarmforge/internal/project"
)

// failer is what testing.T and rapid.T have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// world is a team whose desks and office run in this process, where a crash can
// be placed exactly.
type world struct {
	t      failer
	team   *handoff.Team
	office *post.Office // nil while the daemon is down
	now    time.Time
}

// newWorld makes the roles a and b, who share the main checkout, c, and d, who
// takes batches. With git, the folders are real worktrees.
func newWorld(t failer, root string, withGit bool) *world {
	w := &world{t: t, now: time.Date(2027, 1, 2, 9, 15, 0, 0, time.UTC)}
	p := project.Project{Root: root}
	rows := []project.Row{
		{Role: "a", Worktree: "master", Dir: root}, {Role: "b", Worktree: "none", Dir: root},
		{Role: "c", Worktree: "c", Dir: p.Worktree("c")}, {Role: "d", Worktree: "d", Dir: p.Worktree("d"), Batch: true},
	}
	if withGit {
		w.check(git.Repo{Dir: root}.Run("init", "-q"))
		w.check(git.Repo{Dir: root}.CommitAll("First"))
		w.check(os.WriteFile(filepath.Join(root, ".git", "info", "exclude"), []byte(".swarmforge\n.worktrees\n"), 0o600))
	}
	for _, row := range rows[2:] {
		if withGit {
			w.check(git.Repo{Dir: root}.Run("worktree", "add", "-q", "-b", row.Role, row.Dir))
		}
		w.check(os.MkdirAll(row.Dir, 0o700))
	}
	w.check(p.MakeState())
	limits := constitution.DefaultLimits()
	limits.Rounds = 1000
	w.team = handoff.NewTeam(p, &constitution.Config{Limits: limits}, rows)
	return w
}

func (w *world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatalf("%v", err)
	}
}

func (w *world) clock() time.Time { return w.now }

func (w *world) desk(role string) *desk.Desk {
	m, err := w.team.Member(role)
	w.check(err)
	return &desk.Desk{Team: w.team, Me: m, Out: io.Discard, Now: w.clock}
}

func (w *world) commit(role, file string) {
	d := w.desk(role)
	w.check(os.WriteFile(filepath.Join(d.Me.Dir, file), []byte(file), 0o600))
	w.check(d.Me.Repo().CommitAll(file))
}

// carry runs the daemon, starting it if it is down, until nothing waits.
func (w *world) carry() error {
	if w.office == nil {
		book, err := ledger.Open(w.team.Project, w.clock)
		w.check(err)
		w.office = post.Open(w.team, book, w.clock)
	}
	office := w.office
	w.office = nil // so that a crash leaves it down
	for office.Rescan(); office.Busy(); {
		w.check(office.Step())
	}
	w.office = office
	return nil
}

type crash struct{}

// crashing runs f, stops it dead before its nth change to the disk, and reports
// whether it got that far.
func (w *world) crashing(n int, f func() error) (crashed bool) {
	durable.Crash = func() {
		if n--; n == 0 {
			panic(crash{})
		}
	}
	defer func() {
		durable.Crash = nil
		if r := recover(); r == (crash{}) {
			crashed = true
		} else if r != nil {
			panic(r)
		}
	}()
	w.check(f())
	return false
}

// mail returns what a role has in some folders: a note's text, or a task's name.
func (w *world) mail(role string, folders ...handoff.Folder) []string {
	box := w.desk(role).Me.Mailbox
	var all []string
	for _, folder := range folders {
		singles, _ := filepath.Glob(box.Path(folder, "*"+handoff.Ext))
		batched, _ := filepath.Glob(box.Path(folder, "*", "*"+handoff.Ext))
		for _, path := range append(singles, batched...) {
			it, err := handoff.Read(path)
			w.check(err)
			if box.Owns(it.Message) {
				all = append(all, it.Get(handoff.Task)+it.Get(handoff.Summary))
			}
		}
	}
	return all
}

// checkJournal fails unless each delivery is recorded once, and likewise its end.
func (w *world) checkJournal(deliveries, completions int) {
	w.t.Helper()
	seen, counts := map[string]bool{}, map[journal.Type]int{}
	_, err := journal.Read(ledger.JournalPath(w.team.Project), 0, nil, func(e journal.Event) {
		key := fmt.Sprint(e.Type, e.Role, e.ID, e.Task)
		if seen[key] {
			w.t.Fatalf("the journal repeats %s", key)
		}
		seen[key] = true
		counts[e.Type]++
	})
	w.check(err)
	if counts[journal.Delivered] != deliveries || counts[journal.Completed] != completions {
		w.t.Fatalf("the journal has %v, want %d deliveries and %d completions", counts, deliveries, completions)
	}
}
