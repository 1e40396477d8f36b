package memory

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"swarmforge/internal/durable"
	"swarmforge/tools/memory/learn"
	"swarmforge/tools/memory/table"
)

// The advice file holds what readers need of the outcomes, so that they never
// read the journal.
const (
	adviceFile   = ".swarmforge/memory-advice-1"
	adviceFormat = "swarm advice 1"
	lessonKey    = "lesson " // and an id: its multiplier
	roleKey      = "role "   // and a name: its reminder
)

// Learn derives the lessons' weights and the roles' reminders, replacing what was
// derived before. Work on unfinished tasks counts only for reminders.
func (w Writer) Learn(outcomes, unfinished []learn.Outcome, now time.Time) error {
	records := map[string][]byte{}
	for id, record := range learn.Lessons(outcomes, now) {
		if maturity := record.Maturity(); maturity != learn.Candidate {
			records[lessonKey+id] = binary.LittleEndian.AppendUint64(nil, math.Float64bits(maturity.Multiplier()))
		}
	}
	for role, reminder := range learn.Reminders(slices.Concat(outcomes, unfinished), now) {
		records[roleKey+role] = []byte(reminder)
	}
	file := filepath.Join(w.Root, adviceFile)
	err := os.MkdirAll(filepath.Dir(file), 0o700)
	if err == nil {
		err = durable.WriteFile(file, table.New(adviceFormat, records).Bytes())
	}
	if err != nil {
		return fmt.Errorf("save what was learnt: %w", err)
	}
	return nil
}

// Reminder returns the line for a role that keeps failing a gate, or "".
func (s *Store) Reminder(role string) string { return string(s.advice.Get(roleKey + role)) }

// weight returns the factor by which outcomes change an entry's rank.
func (s *Store) weight(r ref) float64 {
	switch r.kind() {
	case Note, Decision, Answer:
		return 1
	case Lesson:
		if bits := s.advice.Get(lessonKey + r.id()); bits != nil {
			return math.Float64frombits(binary.LittleEndian.Uint64(bits))
		}
	default: // what is stored unasked must not crowd out a new lesson
	}
	return learn.Candidate.Multiplier()
}
