// Package transcript reads the logs that agent CLIs keep of their
// conversations: what each response used, and which tools were called.
//
// A TOML file for each CLI says where its logs are and what their fields mean.
// Every read continues from a Cursor, so watching a log costs only its new lines.
package transcript

import "time"

// Conversation describes one log of a CLI.
type Conversation struct {
	ID     string `json:"id"`
	Folder string `json:"folder,omitempty"` // where the CLI was started
	Title  string `json:"title,omitempty"`
	// Parent is the conversation that started this one as a subagent.
	Parent string `json:"parent,omitempty"`
	// ForkOf is the conversation that this one branched from, by id or by the
	// path of its log. Not every CLI says.
	ForkOf  string    `json:"fork_of,omitempty"`
	Started time.Time `json:"started,omitzero"`
}

// Usage is what one response used.
type Usage struct {
	// Key identifies the response. It comes again when the CLI corrects the
	// counts, and in every fork that copies the line: count a Key once.
	Key   uint64
	Time  time.Time
	Model string
	Tokens
	// Cost is in US dollars, and zero unless the CLI logged a price.
	Cost float64
}

// Tokens are the counts of one or more responses.
type Tokens struct {
	Input      int64 // neither read from the cache nor written to it
	Output     int64 // reasoning included
	CacheRead  int64
	CacheWrite int64
	// CacheWriteHour is the part of CacheWrite that is kept for an hour, at a
	// higher price.
	CacheWriteHour int64
}

// Total counts every token once.
func (t Tokens) Total() int64 { return t.Input + t.Output + t.CacheRead + t.CacheWrite }

// Batch holds responses of one conversation, in the order of its log.
type Batch struct {
	Conversation
	Usage []Usage
}
