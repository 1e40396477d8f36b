package constitution

// Gates are the checks that run at each git handoff.
type Gates struct {
	Build string `json:"build,omitempty" toml:"build"`
	Lint  string `json:"lint,omitempty" toml:"lint"`
	Test  string `json:"test,omitempty" toml:"test"`
}

// DefaultGates returns the gates of a project that sets none.
func DefaultGates() Gates { return Gates{} }

// Commands returns the shell commands that the gates run.
func (g Gates) Commands() []string {
	var commands []string
	for _, c := range []string{g.Build, g.Lint, g.Test} {
		if c != "" {
			commands = append(commands, c)
		}
	}
	return commands
}
