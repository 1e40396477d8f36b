// Package journal is the swarm's history: an append-only file of events, one
// JSON object a line. The daemon alone writes it.
package journal

import (
	"encoding/json"
	"time"
)

// Event is one thing that happened. Which fields are set depends on its Type.
type Event struct {
	Time time.Time `json:"time"`
	Type Type      `json:"type"`
	// Role is whom it happened to; for mail, the recipient.
	Role string `json:"role,omitempty"`
	From string `json:"from,omitempty"`
	Task string `json:"task,omitempty"`
	// ID is the name of the mail's file, or the key of what else it concerns.
	ID     string `json:"id,omitempty"`
	Kind   string `json:"kind,omitempty"`
	Commit string `json:"commit,omitempty"`
	// Commits are those that From itself made for Task.
	Commits []string `json:"commits,omitempty"`
	Text    string   `json:"text,omitempty"`
	// Remedy is the command that resolves what needs attention.
	Remedy string `json:"remedy,omitempty"`
	// Data holds what only one Type needs.
	Data json.RawMessage `json:"data,omitempty"`
}

// Type says what an Event records.
type Type string

// The life of a piece of mail. Kind is "note", "draft" or the handoff's kind.
const (
	Delivered Type = "delivered"
	Taken     Type = "taken"
	Completed Type = "completed"
	Held      Type = "held"     // Kind says why
	Released  Type = "released" // Kind says from which hold
	Dropped   Type = "dropped"  // held mail that will never go on
	Failed    Type = "failed"
)

// The ends of a task.
const (
	Landed    Type = "landed"
	Ended     Type = "ended" // nobody holds it any more
	Cancelled Type = "cancelled"
)

// What happens to agents and to the swarm.
const (
	Started      Type = "started"      // ID is the conversation, Kind the agent
	Conversation Type = "conversation" // the agent itself named its ID
	State        Type = "state"        // Kind is the new state
	Woke         Type = "woke"         // Kind says why
	Attention    Type = "attention"
	Resolved     Type = "resolved"
	Overridden   Type = "overridden" // Kind is the gate, and Text the reason
	Asked        Type = "asked"
	Answered     Type = "answered"
	Paused       Type = "paused"
	Resumed      Type = "resumed"
)

// With returns e with v as its Data. v must be a plain value that JSON can hold.
func (e Event) With(v any) Event {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	e.Data = data
	return e
}
