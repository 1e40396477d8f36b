package post_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"swarmforge/handoff"
	"swarmforge/handoff/desk"
)

// All other mail waits while the daemon asks git what a finished task carries.
func TestHeldTasksCostALandingOneQuestion(t *testing.T) {
	w := newWorld(t, t.TempDir(), true)
	w.desk("c").Me.Approve = true
	for i := range 3 {
		task := fmt.Sprint("held", i)
		w.commit("c", task)
		w.check(w.desk("c").Done(desk.Finish{Task: task}))
	}
	w.check(w.carry())
	w.commit("d", "free")
	w.check(w.desk("d").Done(desk.Finish{Task: "free"}))

	trace := filepath.Join(t.TempDir(), "trace")
	t.Setenv("GIT_TRACE", trace)
	w.check(w.carry())
	calls, err := os.ReadFile(trace)
	w.check(err)
	if n := strings.Count(string(calls), "git rev-list"); n != 1 {
		t.Errorf("git rev-list ran %d times, want once", n)
	}
	if got := w.mail("a", handoff.New); !slices.Contains(got, "free") {
		t.Errorf("the first role has %q, want the finished task", got)
	}
}
