package cli

import (
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/tools/memory/keeper"
)

// remindDesk adds what memory knows to the items that a desk prints, and stores its answers.
func remindDesk(d *desk.Desk) {
	d.Remarks = append(d.Remarks, func(w handoff.Work) string { return keeper.Notes(d.Team, d.Me, w) })
	d.Answered = func(question, answer string) { keeper.Answer(d.Me, question, answer) }
}

func keepMemory(e *engine) error {
	k := keeper.Open(e.office, e.getenv)
	e.closers = append(e.closers, k.Close)
	if e.supervisor != nil {
		e.steps = append(e.steps, func() (time.Duration, error) {
			k.Step(e.poke)
			return rescanEvery, nil
		})
	}
	return nil
}
