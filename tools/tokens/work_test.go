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
	must(t, w.catchUp(path, path+".cache"))
	for which, want := range map[Tasks]string{
		NoTasks:   "",
		AllTasks:  "lead:a:1-5 lead:b:5-8 coder:a:10-20 coder:b:10-20 lead:a:8-30 coder:a:31-0",
		OpenTasks: "lead:b:5-8 coder::10-20 coder:b:10-20 lead:a:8-30 coder:a:31-0",
	} {
		if got := spell(w.spans(which)); got != want {
			t.Errorf("tasks %d: got %q, want %q", which, got, want)
		}
	}
	if want := map[string][]string{"lead": {"c1"}, "coder": {"c2"}}; !reflect.DeepEqual(w.Conversations, want) {
		t.Errorf("conversations: got %v, want %v", w.Conversations, want)
	}
}

func TestTheCacheOfWorkChangesNothing(t *testing.T) {
	dir := t.TempDir()
	path, cache := filepath.Join(dir, "journal"), filepath.Join(dir, "cache")
	same := func(when string) {
		t.Helper()
		var cached, plain work
		must(t, cached.catchUp(path, cache))
		must(t, plain.catchUp(path, filepath.Join(dir, "no", "cache")))
		if spell(cached.spans(AllTasks)) != spell(plain.spans(AllTasks)) {
			t.Errorf("%s: the spans differ", when)
		}
	}
	record(t, path, strings.Repeat(twoTasks, 300))
	same("at first")
	_, err := os.Stat(cache)
	must(t, err)
	record(t, path, "40 completed coder lead a m4 forward\n41 taken coder lead z m9 forward")
	same("after more events")
	must(t, os.Remove(path))
	record(t, path, strings.Repeat(strings.ReplaceAll(twoTasks, " a ", " other "), 400))
	same("with another journal")
	write(t, cache, "damaged")
	same("with a damaged cache")
}
