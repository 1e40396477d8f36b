// Package agent records how each role's agent is started. The launcher writes
// that down from the main checkout, and the daemon starts agents from the record.
package agent

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"swarmforge/adapters"
	"swarmforge/internal/durable"
	"swarmforge/internal/project"
)

// RosterFile is the state file that holds the Roster.
const RosterFile = "agents.json"

// Roster is how a swarm's agents are started.
type Roster struct {
	Socket   string                       `json:"socket"`
	Adapters map[string]*adapters.Adapter `json:"adapters"` // by the conf's name for the agent
	Specs    map[string]*Spec             `json:"specs"`    // by role
}

// Spec is how one role's agent is started.
type Spec struct {
	Agent  string          `json:"agent"`
	Launch adapters.Launch `json:"launch"`
	Wrap   []string        `json:"wrap,omitempty"`
	Env    []string        `json:"env"`
	Port   int             `json:"port"`

	// Setup changes whenever the agent's command does, and Rules whenever a
	// conversation could not go on as it was.
	Setup string `json:"setup"`
	Rules string `json:"rules"`
}

// Read returns the roster that a project's swarm was last started with.
func Read(p project.Project) (*Roster, error) {
	r := &Roster{}
	return r, durable.ReadJSON(p.State(RosterFile), r)
}

// Seal sets the fingerprints of a role's spec. rules are the part of its prompt
// that a conversation rests on.
func (r *Roster) Seal(s *Spec, rules string) {
	l := s.Launch
	s.Setup = fingerprint(r.Adapters[s.Agent], l.Dir, l.Args, l.Allow, s.Wrap)
	s.Rules = fingerprint(s.Agent, l.Dir, rules)
}

func fingerprint(parts ...any) string {
	sum := sha256.New()
	_ = json.NewEncoder(sum).Encode(parts) // plain data, into a hash: it cannot fail
	return hex.EncodeToString(sum.Sum(nil)[:6])
}

// Start is what differs between two starts of one agent.
type Start struct {
	ID           string // unique to this start
	Conversation string
	Resume       bool
	FirstMessage string
}

// Command returns what to run for a role.
func (r *Roster) Command(role string, start Start) (adapters.Command, error) {
	s := r.Specs[role]
	a, l := r.Adapters[s.Agent], s.Launch
	l.Conversation, l.Resume, l.FirstMessage = start.Conversation, start.Resume, start.FirstMessage
	cmd, err := a.Command(l)
	if err != nil {
		return cmd, fmt.Errorf("start %s: %w", role, err)
	}
	cmd.Args = slices.Concat(s.Wrap, cmd.Args)
	cmd.Env = slices.Concat(s.Env, cmd.Env, Marks(l.Root, role), []string{
		"PATH=" + l.Path,
		project.EnvPort + "=" + strconv.Itoa(s.Port),
		project.EnvLaunch + "=" + start.ID,
	})
	if !a.HasSystemPrompt() && !a.TakesFirstMessage() {
		cmd.Env = append(cmd.Env, project.EnvRules+"="+l.PromptFile)
	}
	if !a.PicksID() && a.Conversation.Env != "" {
		cmd.Env = append(cmd.Env, project.EnvConversationVar+"="+a.Conversation.Env)
	}
	return cmd, nil
}

// Marks returns the variables by which every process of a role is known, even
// one that has left its parent. With no role, they mark those of every role.
func Marks(root, role string) []string {
	marks := []string{project.EnvRoot + "=" + root}
	if role != "" {
		marks = append(marks, project.EnvRole+"="+role)
	}
	return marks
}
