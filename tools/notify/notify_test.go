package notify

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"swarmforge/handoff/ledger"
	"swarmforge/internal/project"
	"swarmforge/internal/run"
	"swarmforge/internal/tmux"
)

// rig is a Notifier on a clock that the test moves.
type rig struct {
	*Notifier
	t     *testing.T
	clock time.Time
	sent  [][]ledger.Attention
	fail  error
	pokes chan struct{}
}

func newRig(t *testing.T) *rig {
	r, p := &rig{t: t, clock: time.Now(), pokes: make(chan struct{}, 1000)}, project.Project{Root: t.TempDir()}
	now := func() time.Time { return r.clock }
	check(t, p.MakeState())
	book, err := ledger.Open(p, now)
	check(t, err)
	t.Cleanup(func() { check(t, book.Close()) })
	book.Flag(ledger.Attention{Key: "told by an earlier daemon"})
	r.Notifier = New(book, func(news []ledger.Attention) error {
		r.sent = append(r.sent, news)
		return r.fail
	}, now, func() { r.pokes <- struct{}{} })
	return r
}

// pass lets time go by, and any notice arrive.
func (r *rig) pass(d time.Duration) {
	check(r.t, r.book.Commit())
	r.clock = r.clock.Add(d)
	for {
		_, err := r.Step()
		if check(r.t, err); !r.sending.Running() {
			return
		}
		<-r.pokes
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestManyAtOnceMakeOneNotice(t *testing.T) {
	r := newRig(t)
	for i := range 64 {
		r.book.Flag(ledger.Attention{Key: fmt.Sprint(i)})
	}
	r.pass(0)
	r.book.Clear("7")
	r.pass(gather)
	r.book.Flag(ledger.Attention{Key: "8", Text: "reworded"})
	r.pass(time.Hour)
	if len(r.sent) != 1 || len(r.sent[0]) != 63 {
		t.Errorf("sent %v", r.sent)
	}
}

func TestAStreamSlowsDownAndLosesNothing(t *testing.T) {
	r := newRig(t)
	for i := range 150 {
		r.book.Flag(ledger.Attention{Key: fmt.Sprint(i)})
		r.pass(time.Second)
	}
	r.pass(mostGap)
	told := 0
	for _, news := range r.sent {
		told += len(news)
	}
	if len(r.sent) > 8 || told != 150 {
		t.Errorf("%d notices told of %d", len(r.sent), told)
	}
	if r.pass(time.Hour); r.gap != mostGap {
		t.Errorf("the gap is %v", r.gap)
	}
	r.book.Flag(ledger.Attention{Key: "after a rest"})
	if r.pass(gather); r.gap != leastGap {
		t.Errorf("after a rest the gap is %v", r.gap)
	}
}

func TestAFailedCommandNeedsThePerson(t *testing.T) {
	r := newRig(t)
	r.fail = errors.New("no such host")
	r.book.Flag(ledger.Attention{Key: "first"})
	r.pass(gather)
	r.pass(time.Hour)
	if got := r.book.Attention[failureKey].Text; !strings.Contains(got, "no such host") || len(r.sent) != 1 {
		t.Errorf("after %d notices: %q", len(r.sent), got)
	}
	r.fail = nil
	r.book.Flag(ledger.Attention{Key: "second"})
	if r.pass(gather); r.book.Attention[failureKey].Key != "" {
		t.Error("the failure outlasts a success")
	}
}

// sender has a recording osascript, and no other desktop program, on its PATH.
func sender(t *testing.T, command string) Sender {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "osascript"), []byte("#!/bin/sh\nprintf '%s\\n' \"$@\" >\"$0.args\"\n"), 0o755))
	t.Setenv("PATH", dir)
	return Sender{Root: dir, Tmux: tmux.Server{Socket: filepath.Join(dir, "none")}, Command: command, Limit: TimeLimit}
}

func TestWordsReachAppleScriptAndTheCommandAsData(t *testing.T) {
	const trick = `" & (do shell script "id") & "$(id)`
	s := sender(t, "/bin/cat >event")
	check(t, s.Send([]ledger.Attention{{Text: trick}, {Text: "another"}}))

	args, err := os.ReadFile(filepath.Join(s.Root, "osascript.args"))
	check(t, err)
	if script, words, _ := strings.Cut(string(args), "end run\n"); strings.Contains(script, "shell") || !strings.HasSuffix(words, "\n"+trick+" (and 1 more)\n") {
		t.Errorf("osascript was given:\n%s", args)
	}
	data, err := os.ReadFile(filepath.Join(s.Root, "event"))
	check(t, err)
	var e Event
	if check(t, json.Unmarshal(data, &e)); e.Text != trick || e.Project != s.Root || len(e.More) != 1 {
		t.Errorf("the command read %s", data)
	}
}

func TestTheCommandHasATimeLimit(t *testing.T) {
	s := sender(t, "/bin/sleep 60")
	s.Limit = 120 * time.Millisecond
	if err := s.Send([]ledger.Attention{{}}); !errors.Is(err, run.ErrTimeout) {
		t.Errorf("got %v", err)
	}
}
