package constitution

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"swarmforge/internal/text"
)

// Gates are the checks that run at each git handoff.
type Gates struct {
	Build string `json:"build,omitempty" toml:"build"`
	Fix   string `json:"fix,omitempty" toml:"fix"`
	Lint  string `json:"lint,omitempty" toml:"lint"`
	Test  string `json:"test,omitempty" toml:"test"`
	// Command holds the project's further gates, by name.
	Command map[string]GateCommand `json:"command,omitempty" toml:"command"`

	// Timeout and OutputKB bound each command.
	Timeout  Duration `json:"timeout" toml:"timeout"`
	OutputKB int      `json:"output_kb" toml:"output_kb"`

	// Ignore lists paths that the scans of code pass over. Secrets and
	// ownership are judged there all the same.
	Ignore []string `json:"ignore" toml:"ignore"`
	// Sensitive lists paths whose change asks for a security pass. They match
	// in any case.
	Sensitive []string `json:"sensitive" toml:"sensitive"`

	Mode     GateModes    `json:"mode" toml:"mode"`
	Secrets  GateSecrets  `json:"secrets" toml:"secrets"`
	Coverage GateCoverage `json:"coverage" toml:"coverage"`
	Risky    GateRisky    `json:"risky" toml:"risky"`
	Budget   GateBudget   `json:"budget" toml:"budget"`
}

// ReviewGuide is the file in which a project ranks findings in its own way.
const ReviewGuide = "REVIEW.md"

// GateModes holds the mode of each built-in gate.
type GateModes struct {
	Secrets      GateMode `json:"secrets" toml:"secrets"`
	Conflicts    GateMode `json:"conflicts" toml:"conflicts"`
	Syntax       GateMode `json:"syntax" toml:"syntax"`
	Ownership    GateMode `json:"ownership" toml:"ownership"`
	Files        GateMode `json:"files" toml:"files"`
	Placeholders GateMode `json:"placeholders" toml:"placeholders"`
	Risky        GateMode `json:"risky" toml:"risky"`
	Budget       GateMode `json:"budget" toml:"budget"`
	Build        GateMode `json:"build" toml:"build"`
	Fix          GateMode `json:"fix" toml:"fix"`
	Lint         GateMode `json:"lint" toml:"lint"`
	Test         GateMode `json:"test" toml:"test"`
	Coverage     GateMode `json:"coverage" toml:"coverage"`
	DoneWhen     GateMode `json:"done_when" toml:"done_when"`
	// Review is off but for the roles that review the work of others.
	Review GateMode `json:"review" toml:"review"`
}

// GateSecrets lists what may be committed although it looks like a secret.
type GateSecrets struct {
	// Allow holds the ids that findings print. An id stands for one value.
	Allow      []string `json:"allow" toml:"allow"`
	AllowPaths []string `json:"allow_paths" toml:"allow_paths"`
	AllowRules []string `json:"allow_rules" toml:"allow_rules"`
}

// GateCoverage says where the test command writes coverage, and how much of
// the changed lines it should reach.
type GateCoverage struct {
	File    string  `json:"file" toml:"file"` // empty tries the usual names
	Minimum float64 `json:"minimum" toml:"minimum"`
}

// GateRisky tunes the rules about risky code.
type GateRisky struct {
	BlockFrom  Severity `json:"block_from" toml:"block_from"`
	AllowRules []string `json:"allow_rules" toml:"allow_rules"`
}

// GateBudget is how much one handoff may add.
type GateBudget struct {
	Complexity  int     `json:"complexity" toml:"complexity"`
	Exports     int     `json:"exports" toml:"exports"`
	Duplication float64 `json:"duplication" toml:"duplication"` // percent
	TestRatio   float64 `json:"test_ratio" toml:"test_ratio"`
}

// DefaultGates returns the gates of a project that sets none.
func DefaultGates() Gates {
	return Gates{
		Timeout:   Duration{15 * time.Minute},
		OutputKB:  1024,
		Sensitive: []string{"*auth*", "!*author*", "*authori[sz]*", "*crypto*", "*session*", "*token*", "!*tokeniz*"},
		Mode: GateModes{
			Secrets: GateBlock, Conflicts: GateBlock, Syntax: GateBlock, Ownership: GateBlock,
			Files: GateBlock, Placeholders: GateBlock, Risky: GateWarn, Budget: GateWarn,
			Build: GateBlock, Fix: GateBlock, Lint: GateBlock, Test: GateBlock,
			Coverage: GateWarn, DoneWhen: GateBlock, Review: GateOff,
		},
		Coverage: GateCoverage{Minimum: 70},
		Risky:    GateRisky{BlockFrom: SeverityNever},
		Budget:   GateBudget{Complexity: 5, Exports: 10, Duplication: 5, TestRatio: 0.3},
	}
}

// Reviews reports whether these are the gates of a reviewing role.
func (g Gates) Reviews() bool { return g.Mode.Review == GateBlock || g.Mode.Review == GateWarn }

// WithoutCommands returns g with only its scans left.
func (g Gates) WithoutCommands() Gates {
	g.Build, g.Fix, g.Lint, g.Test, g.Command = "", "", "", "", nil
	return g
}

// Commands returns the shell commands that the gates run.
func (g Gates) Commands() []string {
	var commands []string
	add := func(command string, mode GateMode) {
		if command != "" && mode != GateOff {
			commands = append(commands, command)
		}
	}
	add(g.Build, g.Mode.Build)
	add(g.Fix, g.Mode.Fix)
	add(g.Lint, g.Mode.Lint)
	add(g.Test, g.Mode.Test)
	for _, name := range slices.Sorted(maps.Keys(g.Command)) {
		c := g.Command[name].Resolved()
		add(c.Run, c.Mode)
	}
	return commands
}

// BuiltinGates returns the names of the gates that every project has, in the
// order of a report.
func BuiltinGates() []string {
	return []string{
		"secrets", "conflicts", "syntax", "ownership", "files", "placeholders",
		"build", "fix", "lint", "test", "done_when", "coverage", "risky", "budget", "review",
	}
}

// Validate reports what decoding cannot see: numbers out of range, and
// commands that are incomplete or badly named.
func (g Gates) Validate() error {
	switch {
	case g.Timeout.Duration <= 0:
		return fmt.Errorf(`gates.timeout is %s; give a time such as "15m"`, g.Timeout)
	case g.OutputKB <= 0:
		return fmt.Errorf("gates.output_kb is %d; give 1 or more", g.OutputKB)
	case g.Coverage.Minimum < 0 || g.Coverage.Minimum > 100:
		return fmt.Errorf("gates.coverage.minimum is %v; give a percentage from 0 to 100", g.Coverage.Minimum)
	}
	for _, name := range slices.Sorted(maps.Keys(g.Command)) {
		switch c := g.Command[name].Resolved(); {
		case name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_-") != "":
			return fmt.Errorf("gates.command.%q: name it with lower-case letters, digits, - and _", name)
		case slices.Contains(BuiltinGates(), name):
			return fmt.Errorf("gates.command.%s: a built-in gate has that name; choose another", name)
		case c.Run == "" && c.Mode != GateOff:
			return fmt.Errorf("gates.command.%s has nothing to run; set run or preset", name)
		}
	}
	return nil
}

// GateMode says what a gate's findings do to a handoff.
type GateMode string

// The values of GateMode.
const (
	GateBlock GateMode = "block"
	GateWarn  GateMode = "warn"
	GateOff   GateMode = "off"
)

// UnmarshalText implements encoding.TextUnmarshaler.
func (m *GateMode) UnmarshalText(word []byte) error {
	return gateWord(m, "mode", word, "block", "warn", "off")
}

// Severity ranks the rules about risky code.
type Severity string

// The values of Severity. No rule has SeverityNever, so nothing reaches it.
const (
	SeverityLow    Severity = "low"
	SeverityMedium Severity = "medium"
	SeverityHigh   Severity = "high"
	SeverityNever  Severity = "never"
)

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Severity) UnmarshalText(word []byte) error {
	return gateWord(s, "severity", word, "low", "medium", "high", "never")
}

// Reaches reports whether s is floor or worse.
func (s Severity) Reaches(floor Severity) bool {
	order := []Severity{SeverityLow, SeverityMedium, SeverityHigh}
	i := slices.Index(order, floor)
	return i >= 0 && slices.Index(order, s) >= i
}

// gateWord stores word, in any case, if it is a known one.
func gateWord[T ~string](into *T, kind string, word []byte, known ...string) error {
	w := strings.ToLower(strings.TrimSpace(string(word)))
	if !slices.Contains(known, w) {
		return fmt.Errorf("unknown %s %q%s", kind, word, text.Suggest(w, known))
	}
	*into = T(w)
	return nil
}
