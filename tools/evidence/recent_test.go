package evidence

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"swarmforge/handoff"
	"swarmforge/handoff/checkpoint"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/internal/project"
)

func TestRecentListsWhatAllDoes(t *testing.T) {
	p := project.Project{Root: t.TempDir()}
	if err := p.MakeState(); err != nil {
		t.Fatal(err)
	}
	path := ledger.JournalPath(p)
	w, err := journal.OpenWriter(path, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	var events []journal.Event
	for i := range 900 {
		task, commit := fmt.Sprint("t", i%700), fmt.Sprintf("%040x", i)
		events = append(events, journal.Event{Type: journal.Delivered, Task: task, From: "coder", Commit: commit, Kind: handoff.Forward})
		if i != 1 { // which stays open
			events = append(events, journal.Event{Type: journal.Landed, Task: task})
		}
		if i%10 != 3 { // evidence that comes late
			events = append(events, journal.Event{Type: checkpoint.Gated, Task: task, Role: "coder", Commit: commit, Kind: checkpoint.Passed})
		}
	}
	half := len(events) / 2
	_, first := w.Append(events[:half])
	saved := Digest.Save(path)
	_, second := w.Append(events[half:])
	recent, unread := ReadRecent(p)
	all, err := All(p)
	var got, want strings.Builder
	if err := errors.Join(first, saved, second, unread, err, recent.Print(&got), all.Print(&want)); err != nil {
		t.Fatal(err)
	}
	if got.String() != want.String() || !strings.Contains(got.String(), "without evidence: t193, t183") || !strings.Contains(got.String(), "and 70 more") {
		t.Errorf("got\n%s\nwant\n%s", &got, &want)
	}
	if len(recent.Tasks) > 400 {
		t.Errorf("%d of %d tasks are kept", len(recent.Tasks), len(all))
	}
}
