// Package constitution reads a project's conf, settings and prompts, and
// resolves them with the built-in packs into one Config.
package constitution

import (
	"fmt"
	"strings"
	"time"
)

// Config is everything that the conf and the settings decide. It is stored as
// JSON when a swarm starts, and all later commands read that copy. A field with a
// toml name is a key or table of the settings, and needs no other code.
type Config struct {
	ConfFile string `json:"conf_file" toml:"-"` // relative to the project folder
	Quality  string `json:"quality" toml:"quality"`

	// Roles are in the conf's order, with each pool spread into its members.
	Roles []Role `json:"roles" toml:"-"`
	// Cards are named routes, as lists of Role.Base names.
	Cards map[string][]string `json:"cards,omitempty" toml:"-"`

	Worktree Worktree `json:"worktree" toml:"worktree"`
	Gates    Gates    `json:"gates" toml:"gates"`
	Limits   Limits   `json:"limits" toml:"limits"`
	Prices   Prices   `json:"prices,omitempty" toml:"prices,omitempty"`
	Notify   Notify   `json:"notify" toml:"notify"`

	// OwnConstitution is set if the project brings its own constitution.prompt,
	// whose agents expect SwarmForge's wake text and helper names.
	OwnConstitution bool `json:"own_constitution,omitempty" toml:"-"`
	// Notices tell the person of lines and files that were passed over.
	Notices []string `json:"notices,omitempty" toml:"-"`
}

// The values of Config.Quality, from the least rigour to the most.
const (
	Minimal  = "minimal"
	Standard = "standard"
	Maximum  = "maximum"
)

// Role returns the role of that Name, in any case.
func (c *Config) Role(name string) (Role, bool) {
	for _, r := range c.Roles {
		if strings.EqualFold(r.Name, name) {
			return r, true
		}
	}
	return Role{}, false
}

// Members returns the roles that a name stands for, in any case: the members of
// a pool, or one role, or none.
func (c *Config) Members(name string) []Role {
	var members []Role
	for _, r := range c.Roles {
		if strings.EqualFold(r.Base, name) || strings.EqualFold(r.Name, name) {
			members = append(members, r)
		}
	}
	return members
}

// WakeText returns what is typed at an idle agent that has mail.
func (c *Config) WakeText() string {
	if c.OwnConstitution {
		return "You have new handoff mail. If idle, run ready_for_next.sh."
	}
	return "You have mail. Run: swarm next"
}

// Role is one agent.
type Role struct {
	Name string `json:"name"` // coder-2 for a member of a pool
	Base string `json:"base"` // the name in the conf: coder
	Line int    `json:"line"` // where the conf declares it

	Agent string   `json:"agent"` // as the conf spells it
	Args  []string `json:"args,omitempty"`
	// RawArgs is Args as the conf spells them. Views show it, since the value
	// of a variable may be a secret.
	RawArgs string `json:"raw_args,omitempty"`
	// Worktree names the role's folder; see InRoot.
	Worktree  string `json:"worktree"`
	Batch     bool   `json:"batch,omitempty"`
	Copies    Copies `json:"copies,omitempty"`
	Invisible bool   `json:"invisible,omitempty"`

	// Next holds the Base names that get this role's work. It is empty for the
	// last role, whose work returns to the first, and for a role off the route.
	Next []string `json:"next,omitempty"`
	// OffRoute roles work only when they are called by name.
	OffRoute bool `json:"off_route,omitempty"`

	Approve bool     `json:"approve,omitempty"`
	Owns    []string `json:"owns"` // nil is everything; empty is nothing
	Fresh   bool     `json:"fresh,omitempty"`
	Lazy    bool     `json:"lazy,omitempty"`
	Wrap    []string `json:"wrap,omitempty"`
	Allow   []string `json:"allow,omitempty"`

	// Renew is the first role's form of Fresh: a new conversation between tasks.
	Renew bool `json:"renew,omitempty"`

	// Gates and Limits are the project's, with this role's changes applied.
	Gates  Gates  `json:"gates"`
	Limits Limits `json:"limits"`
}

// InRoot reports whether the role works in the main checkout.
func (r Role) InRoot() bool { return r.Worktree == "master" || r.Worktree == "none" }

// Copies says which earlier roles get a merge-only copy of a forward handoff.
type Copies string

// The values of Copies, as the conf spells them. The zero value sends none.
const (
	BackOne Copies = "back-one"
	BackAll Copies = "back-all"
)

// Worktree says how a new worktree is prepared.
type Worktree struct {
	Setup string `json:"setup,omitempty" toml:"setup"`
}

// Notify says how the person is told of what needs them.
type Notify struct {
	// Command is run by a shell when something comes on the attention list, and
	// gets that as JSON on standard input.
	Command string `json:"command,omitempty" toml:"command"`
}

// Duration is a time.Duration that settings spell as "90s" or "5m".
type Duration struct{ time.Duration }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil {
		return fmt.Errorf(`%q is not a length of time; write it like "90s", "5m" or "1h30m"`, text)
	}
	d.Duration = parsed
	return nil
}

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }
