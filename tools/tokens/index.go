package tokens

import (
	"slices"

	"swarmforge/adapters/transcript"
)

// The index begins with magic and the version of the ledger's layout.
const (
	magic  = "swarm token ledger "
	header = magic + "1\n"
)

// index is all of the ledger but its entries, which refer to it by number.
type index struct {
	// Entries is how many are on disk. Any after those were never committed.
	Entries       int64
	Agents        map[string]*progress
	Conversations []conversation
	Models        []string

	numbers map[conversationKey]uint32 // of Conversations; made when first needed
}

// progress is how far the logs of one CLI have been read, and by which rules.
type progress struct {
	Rules   uint64
	Cursors map[string]*transcript.Cursor // by path
}

type conversation struct {
	transcript.Conversation
	Agent string
	Log   string
	// Shares is the id of a conversation, no younger than this one, that holds
	// some of the same responses. It shows a fork that the CLI does not declare.
	Shares string
	// Void is set if its log was read again under other rules.
	Void bool
}

// conversationKey has the parent because a subagent's id may be unique only there.
type conversationKey struct{ folder, parent, id string }

// register records what is known of a conversation, and returns its number.
func (x *index) register(c transcript.Conversation, agent, log string) uint32 {
	if x.numbers == nil {
		x.numbers = map[conversationKey]uint32{}
		for n, old := range x.Conversations {
			if !old.Void {
				x.numbers[conversationKey{old.Folder, old.Parent, old.ID}] = uint32(n)
			}
		}
	}
	key := conversationKey{c.Folder, c.Parent, c.ID}
	n, ok := x.numbers[key]
	if !ok {
		n = uint32(len(x.Conversations))
		x.numbers[key] = n
		x.Conversations = append(x.Conversations, conversation{Agent: agent})
	}
	x.Conversations[n].Conversation, x.Conversations[n].Log = c, log
	return n
}

// model returns the number of a model's name.
func (x *index) model(name string) uint32 {
	n := slices.Index(x.Models, name)
	if n < 0 {
		n, x.Models = len(x.Models), append(x.Models, name)
	}
	return uint32(n)
}

// progress returns how far a CLI's logs have been read. If the rules for them
// have changed, what came from the logs that still exist is void.
func (x *index) progress(agent string, rules uint64, logs []transcript.Log) *progress {
	if p := x.Agents[agent]; p != nil && p.Rules == rules && p.Cursors != nil {
		return p
	}
	exists := map[string]bool{}
	for _, log := range logs {
		exists[log.Path] = true
	}
	for i := range x.Conversations {
		c := &x.Conversations[i]
		c.Void = c.Void || c.Agent == agent && exists[c.Log]
	}
	if x.Agents == nil {
		x.Agents = map[string]*progress{}
	}
	x.Agents[agent], x.numbers = &progress{rules, map[string]*transcript.Cursor{}}, nil
	return x.Agents[agent]
}
