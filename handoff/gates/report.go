package gates

import (
	"slices"
	"time"

	"swarmforge/constitution"
)

// Report is the evidence about one commit.
type Report struct {
	Commit string `json:"commit"`
	Tree   string `json:"tree"`
	// Uncommitted is set if Tree holds work on top of Commit.
	Uncommitted bool `json:"uncommitted,omitempty"`

	Gates []Result `json:"gates"`
	Diff  Diff     `json:"diff"`
	// Exports are the changes to the public API.
	Exports []Export `json:"exports,omitempty"`
	// Security gives the reasons to ask for a security pass, if there are any.
	Security []string `json:"security,omitempty"`
	// Unscanned lists the files that some scan could not read, and why.
	Unscanned []Finding `json:"unscanned,omitempty"`
	// Left lists the files that appeared in the worktree while the
	// commands ran, such as a program that the build wrote.
	Left []string `json:"left,omitempty"`

	// Reused is set if no command had to run again for this tree.
	Reused   bool          `json:"reused,omitempty"`
	Duration time.Duration `json:"duration_ns"`
	// Log is the file that holds the report as text, with every finding.
	Log string `json:"log"`
}

// Result is one gate's verdict.
type Result struct {
	Name   string                `json:"name"`
	Mode   constitution.GateMode `json:"mode"`
	Status Status                `json:"status"`
	// Note says why a gate was skipped, or what it measured.
	Note     string    `json:"note,omitempty"`
	Findings []Finding `json:"findings,omitempty"`
	// Omitted counts the findings that only Report.Log lists.
	Omitted int `json:"omitted,omitempty"`
	// Missing is set if the gate lacked a tool or a file that it needs.
	Missing bool `json:"missing,omitempty"`
	// Sandbox names the restriction that seems to have caused a failure.
	Sandbox string `json:"sandbox,omitempty"`

	Duration time.Duration `json:"duration_ns"`
	Reused   bool          `json:"reused,omitempty"`
	// Log is the file that holds a command's output, and Tail is its gist.
	Log  string `json:"log,omitempty"`
	Tail string `json:"tail,omitempty"`
	// Digest sums up the gate's faults, less what differs from run to run.
	Digest string `json:"digest,omitempty"`

	output string // until it is masked and written to Log
	key    string // what a command's verdict depends on
}

// Status is the outcome of a gate.
type Status string

// The values of Status. Only Failed stops a handoff.
const (
	Passed     Status = "passed"
	Failed     Status = "failed"
	Warned     Status = "warned"
	Skipped    Status = "skipped"
	Overridden Status = "overridden"
	Off        Status = "off"
)

// Finding is one thing to put right.
type Finding struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Rule   string `json:"rule,omitempty"`
	Reason string `json:"reason"`
	Fix    string `json:"fix,omitempty"`
	// ID names a finding that the person must let through by itself.
	ID string `json:"id,omitempty"`
	// Advisory findings only warn, whatever the gate's mode.
	Advisory bool `json:"advisory,omitempty"`
}

// Diff sums up what the role changed.
type Diff struct {
	Files   int `json:"files"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
	// Paths holds the first maxListed of the files.
	Paths []string `json:"paths,omitempty"`
}

// Export is an exported symbol that was added, changed or removed.
type Export struct {
	File   string `json:"file"`
	Name   string `json:"name"`
	Change string `json:"change"`
	// Importers are the files that import File and mention a symbol that was
	// changed or removed.
	Importers []string `json:"importers,omitempty"`
}

// The values of Export.Change.
const (
	ExportAdded   = "added"
	ExportChanged = "changed"
	ExportRemoved = "removed"
)

// Blocked reports whether the commit must not be handed on.
func (r *Report) Blocked() bool { return len(r.With(Failed)) > 0 }

// Failures returns the names of the gates that failed.
func (r *Report) Failures() []string { return names(r.With(Failed)) }

// With returns the results that have a status.
func (r *Report) With(status Status) []Result {
	return slices.DeleteFunc(slices.Clone(r.Gates), func(g Result) bool { return g.Status != status })
}

func found(findings []Finding) Result { return Result{Findings: findings} }

func skipped(why string) Result { return Result{Status: Skipped, Note: why} }

func missing(why string) Result { return Result{Status: Skipped, Note: why, Missing: true} }

// blocking returns the findings that are more than advice.
func (r Result) blocking() []Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Advisory })
}

// verdict decides a gate's status from its findings.
func (r Result) verdict() Status {
	switch {
	case r.Mode == constitution.GateBlock && len(r.blocking()) > 0:
		return Failed
	case len(r.Findings) > 0:
		return Warned
	case r.Status == Skipped:
		return Skipped
	}
	return Passed
}
