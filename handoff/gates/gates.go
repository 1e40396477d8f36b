// Package gates judges a commit before it is handed on. Scans look at what one
// role added; commands look at the commit as a whole.
package gates

import (
	"fmt"
	"maps"
	"slices"

	"swarmforge/constitution"
	"swarmforge/handoff/gates/scan"
)

// Request says what to judge.
type Request struct {
	// Dir is the top of the role's worktree.
	Dir    string
	Commit string
	// Own lists the role's commits, oldest first. Of a merge, only the lines
	// that are in no parent count.
	Own      []string
	Settings constitution.Gates

	// Owns lists the paths that the role may change: nil is all, empty is none.
	Owns []string
	// Shared is set if Dir is the person's checkout too.
	Shared bool
	// Files and DoneWhen come from a plan's brief.
	Files    []string
	DoneWhen string
	// Note is the handoff's own text, which is searched for secrets.
	Note string
	// Review holds what is wrong with the verdict of a reviewing role.
	Review []Finding
	// Waivers are those of earlier reports that the person has granted.
	Waivers []string
	// Unproven is set if the commands may have failed on the work that the role
	// was handed. They then run even if it changed only documents.
	Unproven bool

	// StateDir is where logs and reusable results are kept, in a folder "gates".
	StateDir string
	// Peers are the StateDirs of roles whose passes hold for this one too.
	Peers []string
	// Litter lists the files that earlier runs of the commands left in Dir.
	Litter Litter
	// Clean is set if Dir is known to hold Commit and nothing else, which spares a look.
	Clean bool
	// Uncommitted judges the worktree as it stands, as one more commit of the
	// role's. Commit must then be HEAD.
	Uncommitted bool
	// Scanner is the path of swarm-scan, if it is not beside this program.
	Scanner string
	// Started, if set, is a swarm-scan that the caller keeps running.
	Started *scan.Session
}

// Names returns the name of every gate, in the order of a report.
func Names(settings constitution.Gates) []string {
	return append(constitution.BuiltinGates(), slices.Sorted(maps.Keys(settings.Command))...)
}

// Check runs the gates. An error means that there is no verdict.
func Check(r Request) (*Report, error) {
	report, err := judge(r, true)
	if err != nil {
		return nil, fmt.Errorf("run the gates on %s: %w", r.Commit, err)
	}
	return report, nil
}

// CheckCommands runs only the project's commands on r.Commit, and reuses no
// result, to tell whether they fail before any role has changed anything.
func CheckCommands(r Request) (*Report, error) {
	r.Own = nil
	report, err := judge(r, false)
	if err != nil {
		return nil, fmt.Errorf("run the gates' commands on %s: %w", r.Commit, err)
	}
	return report, nil
}
