package conduct

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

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
