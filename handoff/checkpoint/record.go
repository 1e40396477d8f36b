package checkpoint

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"swarmforge/handoff/gates"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/durable"
	"swarmforge/internal/journal"
	"swarmforge/internal/project"
	"swarmforge/internal/text"
)

// The events of a checkpoint, one for each task that an attempt concerns. ID
// names the attempt for ReadAttempt.
const (
	// Gated has the Kind Passed or Refused, and as Text the failed gates, joined
	// by commas.
	Gated journal.Type = "gated"
	// Reviewed has the verdict as its Kind, and as Text the findings, one a line.
	Reviewed journal.Type = "reviewed"
)

// The kinds of a Gated event.
const (
	Passed  = "passed"
	Refused = "refused"
)

// opAttempt is the request that brings the daemon an Attempt.
const opAttempt = "attempt"

// Attempt is the evidence from one try at a handoff.
type Attempt struct {
	Tasks  []string `json:"tasks"`
	Number int      `json:"number"`
	// Rework is set if it sends work back, for which no command runs.
	Rework bool          `json:"rework,omitempty"`
	Report *gates.Report `json:"report"`
	Review *Review       `json:"review,omitempty"`
}

func attemptPath(p project.Project, id string) string {
	id = filepath.Base(id)
	return p.State("evidence", id[:min(len(id), 2)], id+".json")
}

// ReadAttempt returns the attempt that an event's ID names.
func ReadAttempt(p project.Project, id string) (a Attempt, err error) {
	err = durable.ReadJSON(attemptPath(p, id), &a)
	return a, err
}

// record stores an attempt under the hash of its content, and journals it.
func (k keeper) record(role string, a Attempt) (string, error) {
	data, err := json.Marshal(a)
	if err != nil || a.Report == nil {
		return "", errors.Join(err, errors.New("the attempt has no report"))
	}
	id := fmt.Sprintf("%.12x", sha256.Sum256(data))
	path := attemptPath(k.Team.Project, id)
	if _, err := os.Stat(path); err == nil { // a crash has brought it again
		seen, _, err := journal.Last(ledger.JournalPath(k.Team.Project), 1, journal.Query{Tasks: a.Tasks, Where: func(e journal.Event) bool { return e.ID == id }})
		if err != nil || len(seen) > 0 {
			return "", err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	if err := durable.WriteFile(path, data); err != nil {
		return "", err
	}
	for _, task := range a.Tasks {
		for _, e := range a.events() {
			e.ID, e.Role, e.Task, e.Commit = id, role, task, a.Report.Commit
			k.Book.Add(e)
		}
	}
	return "", nil
}

func (a Attempt) events() []journal.Event {
	if a.Report.Blocked() {
		return []journal.Event{{Type: Gated, Kind: Refused, Text: strings.Join(a.Report.Failures(), ",")}}
	}
	events := []journal.Event{{Type: Gated, Kind: Passed}}
	if a.Review == nil {
		return events
	}
	lines := make([]string, len(a.Review.Findings))
	for i, f := range a.Review.Findings {
		lines[i] = text.Line(f.String())
	}
	return append(events, journal.Event{Type: Reviewed, Kind: a.Review.Verdict, Text: text.Cut(strings.Join(lines, "\n"), 4000)})
}
