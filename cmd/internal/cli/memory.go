package cli

import (
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/tools/memory/keeper"
)

func init() {
	daemonParts = append(daemonParts, (*engine).keepMemory)
	deskParts = append(deskParts, func(_ *app, d *desk.Desk) {
		d.Remarks = append(d.Remarks, func(w handoff.Work) string { return keeper.Notes(d.Team, d.Me, w) })
	})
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
