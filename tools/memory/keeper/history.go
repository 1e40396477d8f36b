package keeper

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"swarmforge/handoff/ledger"
	"swarmforge/internal/durable"
	"swarmforge/internal/journal"
	"swarmforge/internal/project"
	"swarmforge/tools/memory/course"
	"swarmforge/tools/memory/learn"
)

// maxOutcomes is the number of the latest outcomes that advice and figures rest on.
const maxOutcomes = 5000

// The history is stored as gob, since JSON would take most of the time of each
// command and each task's end. The JSON of earlier versions is read where there is none yet.
const historyFile, jsonHistoryFile = "outcomes", "outcomes.json"

// history is what the journal has shown up to Offset. That offset is also what
// keeps an entry that the person deleted from being stored again.
type history struct {
	// Opening is the journal's first bytes, which tell it from a later one.
	Opening  []byte          `json:"opening"`
	Offset   int64           `json:"offset"`
	Tracker  *course.Tracker `json:"open"`
	Outcomes []learn.Outcome `json:"outcomes"`
}

func readHistory(p project.Project) (*history, error) {
	h := &history{Tracker: course.NewTracker()}
	data, err := os.ReadFile(p.State(historyFile))
	if errors.Is(err, fs.ErrNotExist) {
		err = durable.ReadJSON(p.State(jsonHistoryFile), h)
	} else if err == nil && gob.NewDecoder(bytes.NewReader(data)).Decode(h) != nil {
		err = fmt.Errorf("%s is damaged", p.State(historyFile))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; delete it, and it is made again from the journal", err)
	}
	opening, err := openingOf(ledger.JournalPath(p))
	if string(opening) != string(h.Opening) {
		h.Opening, h.Offset, h.Tracker = opening, 0, course.NewTracker()
	}
	return h, err
}

func (h *history) save(p project.Project) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(h); err != nil {
		return err
	}
	if err := durable.WriteFile(p.State(historyFile), data.Bytes()); err != nil {
		return err
	}
	return os.RemoveAll(p.State(jsonHistoryFile))
}

func openingOf(file string) ([]byte, error) {
	const timestamp = 40
	f, err := os.Open(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, timestamp))
}

// follow passes on what the journal's new events yield.
func (h *history) follow(p project.Project, take func(course.Yield)) (err error) {
	h.Offset, err = journal.Read(ledger.JournalPath(p), h.Offset, nil, func(e journal.Event) {
		if y := h.Tracker.Apply(e); !y.Empty() {
			take(y)
		}
	})
	return err
}

func (h *history) add(outcomes []learn.Outcome) {
	h.Outcomes = append(h.Outcomes, outcomes...)
	h.Outcomes = h.Outcomes[max(len(h.Outcomes)-maxOutcomes, 0):]
}

// presentHistory returns the history up to the journal's end. It writes nothing.
func presentHistory(p project.Project) (*history, error) {
	h, err := readHistory(p)
	if err != nil {
		return nil, err
	}
	return h, h.follow(p, func(y course.Yield) { h.add(y.Outcomes) })
}

// Outcomes returns the latest outcomes of a project's tasks, oldest first.
func Outcomes(p project.Project) ([]learn.Outcome, error) {
	h, err := presentHistory(p)
	if err != nil {
		return nil, err
	}
	return h.Outcomes, nil
}
