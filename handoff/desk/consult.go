package desk

import (
	"strings"

	"swarmforge/handoff"
	"swarmforge/internal/refusal"
)

// AnswerMark stands before the answer in the body of a completed consultation.
const AnswerMark = "\n\nANSWER: "

const howToAnswer = "Change nothing. Answer with `swarm done --note \"ANSWER\"`."

func isConsultation(w handoff.Work) bool {
	return len(w.Items) > 0 && w.Items[0].Get(handoff.Kind) == handoff.Consult
}

// answer finishes a consultation, and sends the answer to a role that asked.
// The person reads it from the completed item.
func (d *Desk) answer(w handoff.Work, answer string) error {
	if answer = strings.TrimSpace(answer); answer == "" {
		return refusal.Errorf("%s waits. %s", w.Items[0].Get(handoff.From), howToAnswer)
	}
	it := w.Items[0]
	question := it.Body
	if asker := it.Get(handoff.From); asker != handoff.Person {
		name, err := d.box().Stage(handoff.NewAside(d.Me.Name, asker, answer).Set(handoff.Task, it.Get(handoff.Task)), d.Now())
		if err != nil {
			return err
		}
		if err := d.commit(d.state, []string{name}, w.Items); err != nil {
			return err
		}
	}
	it.Body += AnswerMark + answer
	if _, err := d.finish(w); err != nil {
		return err
	}
	if d.Answered != nil {
		d.Answered(question, answer)
	}
	d.say("ANSWERED: %s", it.Get(handoff.From))
	return nil
}
