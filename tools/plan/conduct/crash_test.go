package conduct

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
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
	"swarmforge/tools/plan"
)

// world is a lead and a pool of three on real git, whose desks and daemon run in
// this process, where a crash can be placed exactly.
type world struct {
	*testing.T
	team      *handoff.Team
	conductor *Conductor // nil while the daemon is down
	dead      string
}

func newWorld(t *testing.T) *world {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	for _, key := range []string{"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"} {
		t.Setenv(key, "test")
	}
	w, p := &world{T: t}, project.Project{Root: t.TempDir()}
	repo, limits := git.Repo{Dir: p.Root}, constitution.DefaultLimits()
	w.check(repo.Run("init", "-q"))
	w.check(repo.CommitAll("First"))
	w.check(os.WriteFile(filepath.Join(p.Root, ".git", "info", "exclude"), []byte(".swarmforge\n.worktrees\n"), 0o600))
	w.check(p.MakeState())
	config := &constitution.Config{Roles: []constitution.Role{{Name: "lead", Base: "lead", Worktree: "master", Next: []string{"w"}, Limits: limits}}}
	rows := []project.Row{{Role: "lead", Worktree: "master", Dir: p.Root}}
	for _, name := range []string{"w-1", "w-2", "w-3"} {
		config.Roles = append(config.Roles, constitution.Role{Name: name, Base: "w", Worktree: name, Limits: limits})
		rows = append(rows, project.Row{Role: name, Worktree: name, Dir: p.Worktree(name)})
		w.check(repo.Run("worktree", "add", "-q", "-b", name, p.Worktree(name)))
	}
	w.team = handoff.NewTeam(p, config, rows)
	w.check(w.team.Office().Make())
	return w
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// carry runs the daemon, starting it if it is down, until nothing waits.
func (w *world) carry() {
	c := w.conductor
	if w.conductor = nil; c == nil {
		book, err := ledger.Open(w.team.Project, time.Now)
		w.check(err)
		c, err = Open(post.Open(w.team, book, time.Now))
		w.check(err)
		c.Dead = func(r *ledger.Role) bool { return w.dead != "" && r == book.Role(w.dead) }
	}
	c.due = true
	for c.office.Rescan(); c.due || c.office.Busy(); {
		w.check(c.office.Step())
		_, err := c.Step()
		w.check(err)
		w.check(c.book.Commit())
	}
	w.conductor = c
}

type crash struct{}

// crashing runs f, and stops it dead before its nth change to the disk.
func crashing(n int, f func()) {
	durable.Crash = func() {
		if n--; n == 0 {
			panic(crash{})
		}
	}
	defer func() {
		durable.Crash = nil
		if r := recover(); r != nil && r != (crash{}) {
			panic(r)
		}
	}()
	f()
}

// work has a member take its task and commit to it, or finish one that it has.
func (w *world) work(m *handoff.Member) {
	d := &desk.Desk{Team: w.team, Me: m, Out: io.Discard, Err: io.Discard, Now: time.Now}
	w.check(d.Next())
	held, err := m.Mailbox.InProcess()
	if w.check(err); len(held) == 0 {
		return
	}
	_, id := plan.SplitName(held[0].Tasks()[0])
	if _, err := os.Stat(filepath.Join(m.Dir, id)); err == nil {
		w.check(d.Done(desk.Finish{}))
		return
	}
	for _, before := range w.run().Plan.Task(id).After {
		_, err := os.Stat(filepath.Join(m.Dir, before))
		w.check(err)
	}
	w.check(os.WriteFile(filepath.Join(m.Dir, id), []byte(m.Name), 0o600))
	w.check(m.Repo().CommitAll("Do " + id))
}

func (w *world) run() *plan.Run {
	r, err := plan.Load(w.team.Project, "p")
	w.check(err)
	return r
}

// Random plans run while the daemon and the workers crash, and one worker dies.
func TestEachTaskLandsOnceThroughCrashes(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w, random := newWorld(t), rand.New(rand.NewPCG(seed, 0))
			p := plan.Plan{Name: "p", Goal: "g"}
			for i := range 6 {
				task := plan.Task{ID: fmt.Sprint("t", i), Change: "c", DoneWhen: "d", Files: []string{fmt.Sprint("/f", random.IntN(5))}, Phase: 1 + i/5}
				if i > 0 && random.IntN(3) == 0 {
					task.After = []string{fmt.Sprint("t", random.IntN(i))}
				}
				p.Tasks = append(p.Tasks, task)
			}
			w.check(w.team.Office().Tell(OpStart, p))
			for step := 0; w.run() == nil || w.run().Ended.IsZero(); step++ {
				if step > 300 {
					t.Fatalf("the plan stalled: %+v", w.run().Progress)
				}
				crashing(1+random.IntN(16), w.carry)
				m := w.team.Members[1+random.IntN(3)]
				if m.Name == w.dead {
					continue
				}
				crashing(1+random.IntN(30), func() { w.work(m) })
				if held, _ := m.Mailbox.InProcess(); len(held) > 0 && w.dead == "" && step > 4 {
					w.dead = m.Name
				}
			}
			w.carry()
			w.checkLanded(p)
		})
	}
}

func (w *world) checkLanded(p plan.Plan) {
	counts := map[string]int{}
	_, err := journal.Read(ledger.JournalPath(w.team.Project), 0, nil, func(e journal.Event) {
		if e.Type == journal.Landed || e.Type == journal.Ended || e.Type == plan.Event {
			counts[fmt.Sprint(e.Type, " ", e.Task, e.Kind)]++
		}
	})
	w.check(err)
	log, err := git.Repo{Dir: w.team.Project.Root}.Output("log", "--all", "--format=%s")
	w.check(err)
	for _, t := range p.Tasks {
		w.check(git.Repo{Dir: w.team.Project.Root}.Run("cat-file", "-e", "swarm/p:"+t.ID))
		if n := strings.Count(log, "Do "+t.ID); n != 1 || counts["landed p/"+t.ID+"final"] != 1 {
			w.Errorf("%s was done %d times; the journal has %v", t.ID, n, counts)
		}
	}
	if len(counts) != len(p.Tasks)+3 || counts["plan started"] != 1 || counts["plan phase"] != 2 || counts["plan finished"] != 1 {
		w.Errorf("the journal has %v", counts)
	}
}
