package course

import (
	"bytes"
	"encoding/gob"
	"reflect"
	"testing"
	"time"

	"swarmforge/handoff/checkpoint"
	"swarmforge/internal/journal"
	"swarmforge/tools/memory/learn"
)

func minute(n int) time.Time { return time.Date(2026, 1, 1, 0, n, 0, 0, time.UTC) }

// follow applies an event each minute, and saves and restores the tracker in between.
func follow(t *testing.T, events ...journal.Event) (entries []string, outcomes []learn.Outcome) {
	t.Helper()
	var saved bytes.Buffer
	for i, e := range events {
		tracker := NewTracker()
		if err := gob.NewDecoder(&saved).Decode(tracker); i > 0 && err != nil {
			t.Fatal(err)
		}
		e.Time = minute(i)
		y := tracker.Apply(e)
		for _, entry := range y.Entries {
			entries = append(entries, string(entry.Kind)+" "+entry.Question+entry.Text)
		}
		outcomes = append(outcomes, y.Outcomes...)
		if err := gob.NewEncoder(&saved).Encode(tracker); err != nil {
			t.Fatal(err)
		}
	}
	return entries, outcomes
}

func mail(typ journal.Type, id, kind, from, to, text string) journal.Event {
	e := journal.Event{Type: typ, ID: id, Kind: kind, From: from, Role: to, Text: text}
	if kind != "note" {
		e.Task, e.Commit = "pay", "c"
	}
	return e
}

func TestTaskThatIsSentBack(t *testing.T) {
	entries, outcomes := follow(t,
		journal.Event{Type: journal.Started, Role: "lead", Kind: "pi"},
		mail(journal.Delivered, "1", "note", "person", "lead", "Take payments"),
		mail(journal.Taken, "1", "note", "person", "lead", ""),
		journal.Event{Type: Shown, Role: "lead"}.With([]string{"a"}),
		journal.Event{Type: checkpoint.Gated, Kind: checkpoint.Refused, Role: "lead", Task: "pay", Text: "lint,test"},
		mail(journal.Delivered, "2", "forward", "lead", "critic", "ok"),
		mail(journal.Completed, "1", "note", "person", "lead", ""),
		mail(journal.Taken, "2", "forward", "lead", "critic", ""),
		journal.Event{Type: checkpoint.Reviewed, Role: "critic", Task: "pay", Text: "Important: no refunds\nMinor: a typo"},
		mail(journal.Delivered, "3", "rework", "critic", "lead", "Refunds"),
		mail(journal.Completed, "2", "forward", "lead", "critic", ""),
		mail(journal.Taken, "3", "rework", "critic", "lead", ""),
		journal.Event{Type: journal.Landed, Task: "pay"},
		journal.Event{Type: journal.Ended, Task: "pay"},
	)
	if want := []string{"task Take payments", "finding Important: no refunds", "finding Minor: a typo", "finding Refunds"}; !reflect.DeepEqual(entries, want) {
		t.Errorf("entries %q, want %q", entries, want)
	}
	want := []learn.Outcome{{
		Task: "pay", Role: "lead", Agent: "pi", Began: minute(4), Finished: minute(12), Duration: 4 * time.Minute, Success: true,
		GateFailures: map[string]int{"lint": 1, "test": 1}, Reworks: []string{"Refunds"}, Shown: []string{"a"},
	}, {Task: "pay", Role: "critic", Began: minute(7), Finished: minute(12), Duration: 3 * time.Minute, Success: true}}
	if !reflect.DeepEqual(outcomes, want) {
		t.Errorf("outcomes\n%+v, want\n%+v", outcomes, want)
	}
}

func TestNameUsedAgain(t *testing.T) {
	handed := mail(journal.Delivered, "1", "forward", "lead", "maker", "It is in pay.go")
	entries, outcomes := follow(t, handed, journal.Event{Type: journal.Cancelled, Task: "pay"}, handed, journal.Event{Type: journal.Ended, Task: "pay"})
	if want := []string{"task Given up: pay", "remark Of work given up: It is in pay.go", "task ", "remark It is in pay.go"}; !reflect.DeepEqual(entries, want) {
		t.Errorf("entries %q", entries)
	}
	if tasks := learn.Tasks(outcomes); len(tasks) != 2 || tasks[0].Success || !tasks[1].Success {
		t.Errorf("want a failure and then a success, got %+v", tasks)
	}
}
