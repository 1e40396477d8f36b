// Package constitution reads a project's conf, settings and prompts, and
// resolves them with the built-in packs into one Config.
package constitution

import "time"

// Config is everything that the conf and the settings decide. It is stored as
// JSON when a swarm starts, and all later commands read that copy.
type Config struct {
	ConfFile string `json:"conf_file"` // relative to the project folder
	Quality  string `json:"quality"`

	// Roles are in the conf's order, with each pool spread into its members.
	Roles []Role `json:"roles"`
	// Cards are named routes, as lists of Role.Base names.
	Cards map[string][]string `json:"cards,omitempty"`

	Worktree Worktree `json:"worktree"`
	Gates    Gates    `json:"gates"`
	Limits   Limits   `json:"limits"`

	// OwnConstitution is set if the project brings its own constitution.prompt,
	// whose agents expect SwarmForge's wake text and helper names.
	OwnConstitution bool `json:"own_constitution,omitempty"`
	// Notices tell the person of lines that were understood and passed over.
	Notices []string `json:"notices,omitempty"`
}

// Role is one agent.
type Role struct {
	Name string `json:"name"` // coder-2 for a member of a pool
	Base string `json:"base"` // the name in the conf: coder
	Line int    `json:"line"` // where the conf declares it

	Agent string   `json:"agent"` // as the conf spells it
	Args  []string `json:"args,omitempty"`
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

// Duration is a time.Duration that settings spell as "90s" or "5m".
type Duration struct{ time.Duration }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) (err error) {
	d.Duration, err = time.ParseDuration(string(text))
	return err
}

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }
