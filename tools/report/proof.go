package report

import (
	"slices"

	"swarmforge/handoff/checkpoint"
	"swarmforge/internal/git"
	"swarmforge/internal/journal"
	"swarmforge/internal/project"
	"swarmforge/internal/text"
	"swarmforge/tools/evidence"
)

// mostSteps is how many of a task's latest steps of evidence are shown.
const mostSteps = 16

// Proof is what the gates, the reviewers and the person made of a task.
type Proof struct {
	Steps   []Step
	Earlier int
	// Unchecked names the handoffs that no gate vouches for.
	Unchecked string
}

// Step is one line of a Proof. Its Tone is passed, rework or failed.
type Step struct{ Tone, Text string }

// addEvidence gives each task that is shown the evidence of its name's last use.
func (r *Report) addEvidence(p project.Project, newest map[string]*evidence.Task) error {
	for _, t := range r.Tasks {
		found := newest[t.Name]
		if found == nil {
			continue
		}
		t.Proof.Earlier = max(len(found.Steps)-mostSteps, 0)
		found.Steps = found.Steps[t.Proof.Earlier:]
		if err := found.Load(p); err != nil {
			return err
		}
		for _, s := range found.Steps {
			t.Proof.Steps = append(t.Proof.Steps, Step{tone(s), text.Cut(s.String(), 300)})
		}
		var unchecked []string
		for _, h := range found.Unchecked {
			unchecked = append(unchecked, git.Short(h.Commit)+" of "+h.Role)
		}
		t.Proof.Unchecked = text.List(unchecked, 4)
	}
	return nil
}

func tone(s evidence.Step) string {
	switch {
	case s.Type == journal.Overridden:
		return "failed"
	case slices.Contains([]string{checkpoint.Refused, checkpoint.Returned}, s.Kind):
		return "rework"
	}
	return "passed"
}
