package cli

import (
	"swarmforge/adapters/transcript"
	"swarmforge/tools/budget"
	"swarmforge/tools/guardrail"
	"swarmforge/tools/tokens"
)

// keepLimits plugs in what reads the agents' logs: budgets, guardrails, and the
// tracking of conversations on which both rest.
func keepLimits(e *engine) error {
	team := e.office.Team
	var budgets budget.Options
	var rails guardrail.Options
	if e.supervisor != nil {
		logs := transcript.Sources(transcript.Options{Project: team.Project.Root, Getenv: e.getenv})
		budgets = budget.Options{Count: tokens.ForTeam(team, e.getenv).Count, Interrupt: e.supervisor.Interrupt, Poke: e.poke}
		rails = guardrail.Options{Logs: logs, Interrupt: e.supervisor.Interrupt, Alert: e.supervisor.Alert, Poke: e.poke}
		e.steps = append(e.steps, tokens.Track(e.office, logs, e.poke).Step)
	}
	keeper, err := budget.Open(e.office, budgets)
	if err != nil {
		return err
	}
	e.steps = append(e.steps, keeper.Step, guardrail.Open(e.office, rails).Step)
	return nil
}
