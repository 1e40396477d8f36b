package tokens

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"swarmforge/internal/journal"
)

// record writes a journal of lines of the form "SECOND TYPE ROLE FROM TASK ID KIND".
func record(t *testing.T, path, lines string) {
	t.Helper()
	var events []journal.Event
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		var second int64
		e := journal.Event{Commit: "abc"}
		_, err := fmt.Sscan(line, &second, &e.Type, &e.Role, &e.From, &e.Task, &e.ID, &e.Kind)
		must(t, err)
		e.Time = time.Unix(second, 0)
		events = append(events, e)
	}
	end, err := journal.Read(path, 0, nil, func(journal.Event) {})
	must(t, err)
	w, err := journal.OpenWriter(path, end)
	must(t, err)
	_, err = w.Append(events)
	must(t, err)
	must(t, w.Close())
}

func spell(spans []Span) string {
	var words []string
	for _, s := range spans {
		words = append(words, fmt.Sprintf("%s:%s:%d-%d", s.Role, s.Task, s.From.Unix(), max(s.To.Unix(), 0)))
	}
	return strings.Join(words, " ")
}

func spansOf(t *testing.T, w *work, path, cache string, s Scope) string {
	t.Helper()
	past, err := w.catchUp(path, cache, s)
	must(t, err)
	return spell(w.spans(s.Tasks, past))
}

const twoTasks = `
1 started lead - - c1 claude
2 conversation coder - - c2 codex
5 held - lead a m1 approval
6 delivered coder lead a m1 forward
8 delivered coder lead b m2 forward
10 taken coder lead a m1 forward
10 taken coder lead b m2 forward
20 delivered lead coder a m3 final
20 completed coder lead a m1 forward
20 completed coder lead b m2 forward
21 landed lead - a - -
30 delivered coder lead a m4 forward
31 taken coder lead a m4 forward`

func TestSpansFollowTheJournal(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	record(t, path, twoTasks)
	var w work
	for which, want := range map[Tasks]string{
		NoTasks:   "",
		AllTasks:  "lead:a:1-5 lead:b:5-8 coder:a:10-20 coder:b:10-20 lead:a:8-30 coder:a:31-0",
		OpenTasks: "lead:b:5-8 coder::10-20 coder:b:10-20 lead:a:8-30 coder:a:31-0",
	} {
		if got := spansOf(t, &w, path, path+".cache", Scope{Tasks: which}); got != want {
			t.Errorf("tasks %d: got %q, want %q", which, got, want)
		}
	}
	if want := map[string][]string{"lead": {"c1"}, "coder": {"c2"}}; !reflect.DeepEqual(w.Conversations, want) {
		t.Errorf("conversations: got %v, want %v", w.Conversations, want)
	}
}

// rounds returns the journal of n tasks, from the first on, that each take a second.
func rounds(name string, first, n int) string {
	var b strings.Builder
	for i := first; i < first+n; i++ {
		fmt.Fprintf(&b, "%d delivered tester lead %s%[1]d m forward\n%[1]d taken tester lead %[2]s%[1]d m forward\n", i, name)
		fmt.Fprintf(&b, "%d completed tester lead %s%d m forward\n%[1]d landed lead - %[2]s%[3]d - -\n", i+1, name, i)
	}
	return b.String()
}

func TestTheCacheOfWorkChangesNothing(t *testing.T) {
	dir := t.TempDir()
	path, cache := filepath.Join(dir, "journal"), filepath.Join(dir, "cache")
	var kept work // as in the daemon
	same := func(when string) {
		t.Helper()
		for _, s := range []Scope{{Tasks: OpenTasks}, {Tasks: AllTasks}, {Tasks: AllTasks, TasksSince: time.Unix(600, 0)}} {
			want := spansOf(t, &work{}, path, filepath.Join(dir, "no", "cache"), s)
			if s.Tasks == OpenTasks && spansOf(t, &kept, path, cache, s) != want || spansOf(t, &work{}, path, cache, s) != want {
				t.Errorf("%s: the spans of %+v differ", when, s)
			}
		}
	}
	record(t, path, twoTasks+"\n"+rounds("t", 100, 700))
	same("at first")
	record(t, path, rounds("t", 800, 700))
	same("after another save")
	if got, want := spansOf(t, &kept, path, cache, Scope{Tasks: OpenTasks}), "lead:b:5-8 coder::10-20 coder:b:10-20 lead:a:8-30 coder:a:31-0"; got != want {
		t.Errorf("the open tasks have %.200q, want %q", got, want)
	}
	record(t, path, "1540 completed coder lead a m4 forward\n1541 taken coder lead z m9 forward")
	same("after more events")
	must(t, os.Remove(path))
	record(t, path, rounds("other", 100, 1500))
	same("with another journal")
	info, err := os.Stat(cache)
	must(t, err)
	must(t, os.Truncate(cache, info.Size()/2))
	same("with half a cache")
	write(t, cache, "damaged")
	same("with a damaged cache")
}
