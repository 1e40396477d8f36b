package gates

import (
	"slices"
	"strings"

	"swarmforge/constitution"
	"swarmforge/handoff/gates/rules"
	"swarmforge/internal/pathrule"
	"swarmforge/internal/source"
	"swarmforge/internal/text"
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

// securityReasons says why the work should get a security pass.
func (c *check) securityReasons() []string {
	sensitive := pathrule.New(strings.Split(strings.ToLower(strings.Join(c.Settings.Sensitive, "\n")), "\n")...)
	var paths, places, reasons []string
	for _, f := range c.files {
		if !source.IsDoc(f.Path) && sensitive.Match(strings.ToLower(f.Path)) {
			paths = append(paths, f.Path)
		}
	}
	for _, f := range c.results["risky"].Findings {
		places = append(places, f.place())
	}
	if len(paths) > 0 {
		reasons = append(reasons, "sensitive paths: "+text.List(paths, 3))
	}
	if len(places) > 0 {
		reasons = append(reasons, "risky code: "+text.List(slices.Compact(places), 3))
	}
	return reasons
}
