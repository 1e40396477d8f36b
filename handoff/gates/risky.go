package gates

import (
	"slices"

	"swarmforge/constitution"
	"swarmforge/handoff/gates/rules"
)

// riskyMode makes a gate that warns block once a severity is set for that.
func riskyMode(s constitution.Gates) constitution.GateMode {
	if s.Mode.Risky == constitution.GateWarn && s.Risky.BlockFrom != constitution.SeverityNever {
		return constitution.GateBlock
	}
	return s.Mode.Risky
}

// risky finds code that is often a security hole. Tests are exempt.
func (c *check) risky() Result {
	var findings []Finding
	settings := c.Settings.Risky
	for _, f := range c.files {
		if !f.handwritten() || f.test || f.Added == 0 {
			continue
		}
		for _, hit := range rules.Risky().Match(f.code(), f.Owns) {
			if !slices.Contains(settings.AllowRules, hit.ID) {
				findings = append(findings, Finding{
					File: f.Path, Line: hit.Line, Rule: hit.ID, Reason: hit.Reason + " (" + hit.ID + ", " + string(hit.Severity) + ")", Fix: hit.Fix,
					Advisory: settings.BlockFrom != constitution.SeverityNever && !hit.Severity.Reaches(settings.BlockFrom),
				})
			}
		}
	}
	return found(findings)
}
