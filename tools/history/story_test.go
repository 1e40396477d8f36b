package history

import (
	"strings"
	"testing"
	"time"

	"swarmforge/handoff"
	"swarmforge/internal/journal"
)

func TestAStoryTellsNoMoreThanHappened(t *testing.T) {
	hop := func(typ journal.Type) journal.Event {
		return journal.Event{Type: typ, From: "lead", Role: "maker", ID: "1", Kind: handoff.Forward, Commit: "abc"}
	}
	cancelled := journal.Event{Type: journal.Cancelled}
	for want, events := range map[string]Log{
		"(waiting for 1h0m0s)":     {hop(journal.Delivered)},
		"(not taken)":              {hop(journal.Delivered), cancelled, hop(journal.Completed)},
		"(waited 1s, worked 1s)":   {hop(journal.Delivered), hop(journal.Taken), cancelled}, // its role has left the conf
		"(waited 1s, worked 2s)":   {hop(journal.Delivered), hop(journal.Taken), cancelled, hop(journal.Completed)},
		"x: nothing was handed on": {{Type: journal.Attention, Text: "the plan x has landed"}},
	} {
		start := time.Unix(1e9, 0)
		for i := range events {
			events[i].Time = start.Add(time.Duration(i) * time.Second)
		}
		var out strings.Builder
		must(t, newStory("x", events, start.Add(time.Hour)).Print(&out))
		if !strings.Contains(out.String(), want) {
			t.Errorf("%s is not in:\n%s", want, &out)
		}
	}
}

func TestTheLogShowsACrash(t *testing.T) {
	for state, want := range map[string]bool{"crashed": true, "idle": false} {
		if got := (Query{}).picks().Matches(journal.Event{Type: journal.State, Kind: state}); got != want {
			t.Errorf("%s is shown: %v", state, got)
		}
	}
}
