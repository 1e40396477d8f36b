// Package memory keeps what a swarm has decided and learnt, and finds the part
// that bears on a question or a task.
//
// The store is Markdown, and is the only truth. An index is named for the size
// and time of the files that it covers, so it is either right or not found, and a
// reader that finds none indexes those files for itself.
package memory

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"swarmforge/internal/text"
)

const (
	// MaxText is the most bytes that an entry's text and question take together.
	MaxText = 16 << 10
	// MaxFiles is the number of an entry's files that are kept.
	MaxFiles = 50
)

// Kind is a sort of entry.
type Kind string

// The kinds of entry.
const (
	Note          Kind = "note"
	Decision      Kind = "decision"
	Lesson        Kind = "lesson"  // outcomes weigh these
	Answer        Kind = "answer"  // to a consultation
	Task          Kind = "task"    // a finished one
	Finding       Kind = "finding" // of a review
	Remark        Kind = "remark"  // what a role said about a task
	Retrospective Kind = "retrospective"
)

// Kinds lists every kind.
func Kinds() []Kind {
	return []Kind{Note, Decision, Lesson, Answer, Task, Finding, Remark, Retrospective}
}

// Entry is one thing remembered. Only Text is required.
type Entry struct {
	ID       string    `json:"id"` // derived from the words at first, and kept when they are edited
	Kind     Kind      `json:"kind"`
	Question string    `json:"question,omitempty"` // makes it an Answer
	Text     string    `json:"text"`
	Role     string    `json:"role,omitempty"`
	Task     string    `json:"task,omitempty"`
	Files    []string  `json:"files,omitempty"`
	Date     time.Time `json:"date,omitzero"` // stored to the day
}

// Check returns why an entry cannot be stored, or nil.
func (e Entry) Check() error {
	switch size := len(e.Question) + len(e.Text); {
	case strings.TrimSpace(e.Text) == "":
		return errors.New("remember: the text is empty; say what to keep")
	case size > MaxText:
		return fmt.Errorf("remember: the text takes %d bytes and the limit is %d; keep only the point", size, MaxText)
	case e.Kind != "" && !slices.Contains(Kinds(), e.Kind):
		return fmt.Errorf("remember: %q is not a kind of entry; use one of %v", e.Kind, Kinds())
	}
	return nil
}

// Words returns all that the entry says, for a search for secrets.
func (e Entry) Words() string {
	return strings.Join(append([]string{e.Question, e.Text, e.Role, e.Task}, e.Files...), "\n")
}

// Key returns the id under which the entry will be stored.
func (e Entry) Key() string { return e.normal().ID }

// String returns the entry on one line, as `swarm recall` shows it.
func (e Entry) String() string {
	label := []string{string(e.Kind), e.Task, e.Role}
	if !e.Date.IsZero() {
		label = append(label, e.Date.Format(time.DateOnly))
	}
	return "[" + text.Line(strings.Join(label, " ")) + "] " + text.Line(e.body())
}

// body is the entry's words as they are stored.
func (e Entry) body() string {
	if e.Question == "" {
		return e.Text
	}
	return "Q: " + e.Question + "\nA: " + e.Text
}

// normal returns the entry as it will read back from the store.
func (e Entry) normal() Entry {
	e.Text, e.Question = trimLines(text.Plain(strings.ReplaceAll(e.Text, "\r\n", "\n"))), text.Line(e.Question)
	switch {
	case e.Question != "":
		e.Kind = Answer
	case e.Kind == Answer:
		e.splitQuestion()
	case e.Kind == "":
		e.Kind = Note
	}
	e.Files = e.Files[:min(len(e.Files), MaxFiles)]
	if !e.Date.IsZero() {
		e.Date = time.Date(e.Date.Year(), e.Date.Month(), e.Date.Day(), 0, 0, 0, 0, time.UTC)
	}
	e.ID = e.fingerprint()
	return e
}

// trimLines removes the space around a text, and at the end of each of its lines.
func trimLines(s string) string {
	lines := strings.Split(s, "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " \t")
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// splitQuestion turns text of the form "Q: …\nA: …" into an answer.
func (e *Entry) splitQuestion() {
	rest, asks := strings.CutPrefix(e.Text, "Q:")
	if question, answer, ok := strings.Cut(rest, "\nA:"); asks && ok {
		e.Kind, e.Question, e.Text = Answer, text.Line(question), strings.TrimSpace(answer)
	}
}

// fingerprint is equal for entries that say the same but for spacing.
func (e Entry) fingerprint() string {
	words := strings.Join(strings.Fields(e.body()), " ")
	if e.Kind == Task {
		words += "\n" + e.Task // two tasks are not one for being described alike
	}
	sum := sha256.Sum256([]byte(words))
	return hex.EncodeToString(sum[:6])
}
