package scaffold

import (
	"fmt"
	"strings"
)

const settingsForm = `# ` + "`swarm config`" + ` shows every setting, with its default.

# How much rigour roles apply: minimal, standard or maximum.
quality = "standard"

[worktree]
# Runs once in each new worktree.
%s

[gates]
# These must pass at each handoff. Agents run them unasked.
%s
%s
%s

%s`

const exampleRole = `# [role.coder]
# allow = ["go doc"]  # more commands that it may run unasked
# owns = ["src/"]     # changes elsewhere are refused
`

// settings returns the text of swarmforge.toml, ending with a pack's role tables.
func (p proposal) settings(roleTables string) string {
	if roleTables == "" {
		roleTables = exampleRole
	}
	return fmt.Sprintf(settingsForm,
		setting("setup", p.Setup), setting("build", p.Build), setting("lint", p.Lint), setting("test", p.Test), roleTables)
}

func setting(key, command string) string {
	if command == "" {
		return "# " + key + ` = ""`
	}
	return fmt.Sprintf("%s = %q", key, command)
}

// summary tells the person what will be run on their behalf.
func (p proposal) summary() string {
	var b strings.Builder
	for _, c := range [][2]string{{"setup", p.Setup}, {"build", p.Build}, {"lint", p.Lint}, {"test", p.Test}} {
		if c[1] != "" {
			fmt.Fprintf(&b, "  %-5s  %s\n", c[0], c[1])
		}
	}
	if p.Test == "" {
		b.WriteString("  No test command was found. Set one under [gates], or nothing is tested at a handoff.\n")
	}
	b.WriteString("Agents will run the commands in this file unasked, on code that they wrote. Check them before you start.\n")
	return b.String()
}
