package conduct

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/handoff/post"
	"swarmforge/internal/refusal"
	"swarmforge/tools/plan"
)

func oneTask(doneWhen string) plan.Plan {
	return plan.Plan{Name: "p", Goal: "g", Tasks: []plan.Task{{ID: "a", Change: "c", DoneWhen: doneWhen, Files: []string{"/a"}}}}
}

func TestAnApprovalIsOfTheTextThatWasShown(t *testing.T) {
	w := newWorld(t)
	w.carry()
	_, err := w.conductor.start("lead", oneTask("make test"))
	w.check(err)
	_, seen := w.run().ForApproval()
	_, err = w.conductor.start("lead", oneTask("make other"))
	w.check(err)
	for _, digest := range []string{seen, ""} {
		if _, err := w.conductor.decide(post.Verdict{Task: "p", Commit: digest}, true); !refusal.Is(err) || len(w.run().Plan.Tasks) > 0 {
			t.Errorf("approving %q: %v", digest, err)
		}
	}
}

func TestABranchMovesOnlyWhenNothingIsLost(t *testing.T) {
	w := newWorld(t)
	m := w.team.Members[1]
	d := &desk.Desk{Team: w.team, Me: m, Out: io.Discard, Err: io.Discard, Now: time.Now}
	draft := filepath.Join(m.Dir, "draft")
	w.check(os.WriteFile(draft, nil, 0o600))
	w.check(w.team.Office().Tell(OpStart, oneTask("d")))
	w.carry()
	if err := d.Next(); !refusal.Is(err) || !strings.Contains(err.Error(), "draft") {
		t.Fatalf("with an uncommitted file: %v", err)
	}
	w.check(m.Repo().CommitAll("Draft"))
	w.work(m)
	if _, err := os.Stat(draft); err == nil {
		t.Error("the plan's task carries earlier work")
	}

	// The task is completed without being handed on.
	w.check(d.Complete(false))
	w.carry()
	_, err := os.Stat(draft)
	w.check(err)
	kept, err := m.Repo().Output("log", "--format=%s", "--glob=refs/swarm/kept")
	if w.check(err); !strings.Contains(kept, "Do a") || w.run().State("a") != plan.Failed || w.conductor.book.Attention["plan/p/task/a"].Command != "swarm retry p/a" {
		t.Errorf("kept %q; the task is %s; attention: %v", kept, w.run().State("a"), w.conductor.book.Attention)
	}
}

func task(id string, phase int, files ...string) plan.Task {
	return plan.Task{ID: id, Change: "c", DoneWhen: "d", Phase: phase, Files: files}
}

// start starts the person's plan p.
func (w *world) start(pauseAfter []int, tasks ...plan.Task) {
	w.check(w.team.Office().Tell(OpStart, plan.Plan{Name: "p", Goal: "g", PauseAfter: pauseAfter, Tasks: tasks}))
	w.carry()
}

func TestANameIsFoundWhereATaskHasPutIt(t *testing.T) {
	w := newWorld(t)
	w.check(os.WriteFile(filepath.Join(w.team.Project.Root, "notes.md"), nil, 0o600))
	w.check(w.team.First().Repo().CommitAll("Notes"))
	w.start(nil, task("a", 1, "/a", "/docs/"), task("b", 2, "/docs/"), task("c", 2, "notes.md"), task("d", 2, "/d"))
	m := w.team.Members[1]
	w.work(m)
	w.check(os.Mkdir(filepath.Join(m.Dir, "docs"), 0o700))
	w.check(os.WriteFile(filepath.Join(m.Dir, "docs", "notes.md"), nil, 0o600))
	w.check(m.Repo().CommitAll("More notes"))
	w.work(m)
	w.carry()
	if r := w.run(); r.State("b") != plan.Running || r.State("c") != plan.Waiting || r.State("d") != plan.Running {
		t.Errorf("b is %s, c %s and d %s", r.State("b"), r.State("c"), r.State("d"))
	}
}

func TestAgentsMayAddTheirTasksWhateverThePersonHasChanged(t *testing.T) {
	w := newWorld(t)
	w.start([]int{2}, task("a", 1, "/a"), task("b", 2, "/b"), task("c", 3, "/c"))
	_, err := w.conductor.drop(handoff.Person, "p/b")
	w.check(err)
	for i := range 2*maxDiscovered + 1 {
		by, want := handoff.Person, "ADDED"
		if i >= maxDiscovered {
			by = "lead"
		}
		if i == 2*maxDiscovered {
			want = "PROPOSED"
		}
		if said, err := w.conductor.add(by, Addition{Task: task(fmt.Sprint("t", i), 3, "/t")}); !strings.HasPrefix(said, want) {
			t.Fatalf("addition %d, by %s: %q, %v", i, by, said, err)
		}
	}
}

func TestAClosedPlanIsNotReadUntilItsNameIsUsedAgain(t *testing.T) {
	w := newWorld(t)
	expect := func(current int) {
		t.Helper()
		if runs, err := plan.Current(w.team.Project); len(runs) != current || w.run() == nil {
			t.Fatalf("%d plans are current, want %d; %v", len(runs), current, err)
		}
	}
	w.start(nil, task("a", 1, "/a"))
	_, err := w.conductor.drop(handoff.Person, "p")
	w.check(err)
	expect(0)
	w.check(os.Remove(plan.Path(w.team.Project, "p", plan.ClosedFile)))
	w.conductor = nil
	w.carry()
	expect(0)
	w.check(w.team.First().Repo().Run("branch", "-D", "swarm/p"))
	w.start(nil, task("a", 1, "/a"))
	expect(1)
}

func TestATaskThatComesBackIsNotPutBehindANewOne(t *testing.T) {
	w := newWorld(t)
	w.start(nil, task("a", 1, "/a"), task("b", 1, "/b"), task("c", 1, "/c"), task("d", 1, "/d"), task("e", 1, "/e"))
	first, second := w.team.Members[1], w.team.Members[2]
	for _, m := range []*handoff.Member{first, second, first, second} {
		w.work(m)
	}
	// The daemon sees that the second has finished before it sees its mail.
	outbox := second.Mailbox.Path(handoff.Outbox)
	w.check(errors.Join(os.Rename(outbox, outbox+".unseen"), os.Mkdir(outbox, 0o700)))
	c := w.conductor
	c.office.Rescan()
	w.check(c.office.Step())
	_, err := c.Step()
	w.check(errors.Join(err, os.RemoveAll(outbox), os.Rename(outbox+".unseen", outbox)))
	w.carry()
	if r := w.run(); r.State("a") != plan.Landed || r.State("b") != plan.Running || r.State("d") != plan.Running || r.State("e") != plan.Waiting {
		t.Errorf("a is %s, b %s, d %s and e %s", r.State("a"), r.State("b"), r.State("d"), r.State("e"))
	}
}

func TestAnOrdinaryTaskOfTheSameNameLandsNothing(t *testing.T) {
	w := newWorld(t)
	w.start(nil, task("a", 1, "/a"))
	at := func(member int) *desk.Desk {
		return &desk.Desk{Team: w.team, Me: w.team.Members[member], Out: io.Discard, Err: io.Discard, Now: time.Now}
	}
	w.work(w.team.Members[1])
	w.check(at(1).Done(desk.Finish{Back: "Too hard"}))
	w.carry()
	failed, other := *w.run().Records["a"], w.team.Members[2]
	_, err := other.Mailbox.Send(handoff.NewHandoff(other.Name, []string{"lead"}, "p/a", w.run().Base).Set(handoff.Kind, handoff.Final), time.Now())
	w.check(err)
	w.carry()
	w.check(at(0).Next())
	w.check(at(0).Done(desk.Finish{}))
	if w.carry(); *w.run().Records["a"] != failed {
		t.Errorf("got %+v, want %+v", *w.run().Records["a"], failed)
	}
}

func TestEndingAPauseApprovesNoEditThatWasSentBack(t *testing.T) {
	w := newWorld(t)
	w.start([]int{1}, task("a", 1, "/a"), task("b", 2, "/b"))
	edit := plan.Plan{Name: "p", Goal: "g", PauseAfter: []int{1}, Tasks: []plan.Task{task("a", 1, "/a"), task("b", 2, "/b"), task("c", 2, "/c")}}
	_, err := w.conductor.start("lead", edit)
	w.check(err)
	decide := func(approved bool) {
		w.carry()
		_, digest := w.run().ForApproval()
		_, err := w.conductor.decide(post.Verdict{Task: "p", Commit: digest}, approved)
		w.check(err)
	}
	decide(false)
	w.work(w.team.Members[1])
	w.work(w.team.Members[1])
	if decide(true); w.run().State("b") != plan.Running || w.run().Plan.Task("c") != nil {
		t.Fatalf("b is %s, in %+v", w.run().State("b"), w.run().Plan)
	}

	// The lead does not revise it, and the person is rid of it.
	lead := &desk.Desk{Team: w.team, Me: w.team.First(), Out: io.Discard, Err: io.Discard, Now: time.Now}
	w.check(errors.Join(lead.Next(), lead.Done(desk.Finish{})))
	if decide(false); w.run().Proposal != nil || len(w.conductor.book.Attention) > 0 {
		t.Errorf("left are %+v and %v", w.run().Proposal, w.conductor.book.Attention)
	}
}

func TestAPlanThatNeverStartedShowsWhatItWas(t *testing.T) {
	w := newWorld(t)
	w.carry()
	_, err := w.conductor.start("lead", oneTask("d"))
	w.check(err)
	_, err = w.conductor.drop(handoff.Person, "p")
	if v := w.run().View(w.conductor.book.Ledger, nil); err != nil || v.Goal != "g" || len(v.Tasks) != 1 {
		t.Errorf("got %+v, %v", v, err)
	}
}

func TestFinishingTellsOfTasksThatWereNotApproved(t *testing.T) {
	w := newWorld(t)
	w.start(nil, task("a", 1, "/a"))
	_, err := w.conductor.add("lead", Addition{Task: plan.Task{ID: "b", Change: "c", DoneWhen: "new", Files: []string{"/b"}}})
	w.check(err)
	w.work(w.team.Members[1])
	w.work(w.team.Members[1])
	w.carry()
	if said, err := w.conductor.close(handoff.Person, Closing{"p", "merged"}); !strings.Contains(said, "not approved") {
		t.Errorf("got %q, %v", said, err)
	}
}
