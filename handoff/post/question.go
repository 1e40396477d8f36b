package post

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
)

// Requests that carry a question and its answer.
const (
	OpAsk    = "ask"    // takes a ledger.Question
	OpAnswer = "answer" // takes words, of which the first may name a question or its role
)

func (o *Office) handleQuestions() {
	Handle(o, OpAsk, Anyone, o.ask)
	Handle(o, OpAnswer, PersonOnly, o.answerQuestion)
}

// QuestionKey is the key of a question's attention.
func QuestionKey(id string) string { return "question/" + id }

func (o *Office) ask(role string, q ledger.Question) (string, error) {
	mask := o.Censor.MaskerOf(q.Text, q.Default)
	q.Text, q.Default = mask.Replace(q.Text), mask.Replace(q.Default)
	if slices.ContainsFunc(o.Book.Questions, func(open ledger.Question) bool { return open.Role == role && open.Text == q.Text }) {
		return "", nil
	}
	id := strconv.Itoa(o.Book.Asked + 1)
	a := ledger.Attention{Key: QuestionKey(id), Role: role, Text: "asks: " + q.Text, Command: "swarm answer " + id + " TEXT"}
	if q.Default != "" {
		a.Text += " (meanwhile assumes: " + q.Default + ")"
	}
	if held := o.Inbox(role).Holding; held != nil {
		a.Task = held.Task
	}
	o.Book.Add(journal.Event{Type: journal.Asked, Role: role, Task: a.Task, ID: id, Text: q.Text}.With(ledger.Details{Default: q.Default}))
	o.Book.Flag(a)
	return "", nil
}

func (o *Office) answerQuestion(_ string, words []string) (string, error) {
	open := o.Book.Questions
	var first string // the word that may say which question is meant
	if len(words) > 1 {
		first = words[0]
	}
	i := slices.IndexFunc(open, func(q ledger.Question) bool { return q.ID == first || strings.EqualFold(q.Role, first) })
	_, notRole := o.Team.Member(first)
	_, notNumber := strconv.Atoi(first)
	switch {
	case len(open) == 0:
		return "", refusal.Errorf("no question is open; to tell a role something, run `swarm send ROLE TEXT`")
	case i >= 0:
		words = words[1:]
	case len(open) == 1 && notRole != nil && notNumber != nil:
		i = 0
	default:
		var list []string
		for _, q := range open {
			list = append(list, fmt.Sprintf("  swarm answer %s TEXT   %s: %s", q.ID, q.Role, text.Cut(text.Line(q.Text), 80)))
		}
		return "", refusal.Errorf("say which question you answer:\n%s", strings.Join(list, "\n"))
	}
	q, answer := open[i], strings.Join(words, " ")
	task := o.Book.Attention[QuestionKey(q.ID)].Task
	note := handoff.NewAside(handoff.Person, q.Role, fmt.Sprintf("You asked %q. Answer: %s", text.Cut(q.Text, 200), answer))
	said := "Answered " + q.Role + "."
	if _, gone := o.Team.Member(q.Role); gone != nil {
		said = "The answer is on record, but " + q.Role + " is no longer in the conf."
	} else if err := o.Send(note.Set(handoff.Task, task)); err != nil {
		return "", err
	}
	o.Book.Add(journal.Event{Type: journal.Answered, Role: q.Role, Task: task, ID: q.ID, Text: o.Censor.MaskerOf(answer).Replace(answer)})
	o.Book.Clear(QuestionKey(q.ID))
	return said, nil
}
