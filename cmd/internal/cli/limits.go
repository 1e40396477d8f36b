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
	var count func(tokens.Scope) (tokens.Report, error)
	var rails guardrail.Options
	if e.supervisor != nil {
		logs := transcript.Sources(transcript.Options{Project: team.Project.Root, Getenv: e.getenv})
		count = tokens.ForTeam(team, e.getenv).Count
		rails = guardrail.Options{Logs: logs, Interrupt: e.supervisor.Interrupt, Poke: e.poke}
		e.steps = append(e.steps, tokens.Track(e.office, logs, e.poke).Step)
	}
	keeper, err := budget.Open(e.office, count, e.poke)
	if err != nil {
		return err
	}
	e.steps = append(e.steps, keeper.Step, guardrail.Open(e.office, rails).Step)
	return nil
}
