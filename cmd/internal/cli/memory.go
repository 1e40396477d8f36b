package cli

import (
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/tools/memory/keeper"
	"swarmforge/tools/plan/conduct"
	"swarmforge/tools/plan/draft"
)

func init() {
	daemonParts = append(daemonParts, (*engine).keepMemory)
	deskParts = append(deskParts, func(_ *app, d *desk.Desk) {
		d.Remarks = append(d.Remarks, func(w handoff.Work) string { return keeper.Notes(d.Team, d.Me, w) })
		d.Answered = func(question, answer string) { keeper.Answer(d.Me, question, answer) }
	})
	conductorParts = append(conductorParts, func(e *engine, c *conduct.Conductor) {
		c.Lessons = keeper.NewLookback(e.office).Lessons
	})
	planAdvice = func(a *app, goal string) (draft.Advice, error) {
		if p, err := a.project(); err == nil {
			return keeper.Advice(p, goal, a.now())
		}
		return draft.Advice{}, nil // a draft needs no project
	}
	storedAnswer = func(a *app, _, question string) string {
		p, err := a.project()
		if err != nil {
			return ""
		}
		return keeper.StoredAnswer(p, question)
	}
}

func (e *engine) keepMemory() error {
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
