// Package tokens counts what a swarm's roles have used and what that cost,
// from the logs of their agent CLIs.
//
// Each response goes once into a ledger, which outlives the logs. Whose it is,
// for which task and at what price is decided anew from each Query, so that
// what is learnt later also corrects the past.
package tokens

import (
	"runtime/debug"
	"sync"
	"time"

	"swarmforge/adapters/transcript"
	"swarmforge/constitution"
)

// Role is an agent whose use is counted.
type Role struct {
	Name   string
	Agent  string
	Folder string // absolute
	// Conversations are the ids known to be the role's own, past and present.
	Conversations []string
}

// Span is a time during which a role worked on a task. What a role uses
// during several spans at once is shared evenly among their tasks.
type Span struct {
	Role, Task string
	From, To   time.Time // To is left out, and zero while the work goes on
}

// Query says what to count. Only Roles is required.
type Query struct {
	Roles []Role
	Spans []Span
	Since time.Time
}

// Options configure a Counter.
type Options struct {
	// Logs finds the logs. Its Project is the main checkout, where the person
	// may hold conversations of their own.
	Logs transcript.Options
	// Cache is the folder of the ledger. It is made if its parent exists. If it
	// is empty or cannot be written, the counts are the same but are not kept.
	Cache  string
	Prices constitution.Prices
	// Zone is where days begin; nil means local time.
	Zone *time.Location
}

// A Counter answers queries. Keep one for as long as possible: a repeated
// query costs a stat of each log, plus the reading of what is new. Any number
// of goroutines may share a Counter, and any number of Counters a Cache.
type Counter struct {
	opts Options

	mu      sync.Mutex
	sources map[string]*transcript.Source
	ledger  ledger
	tally   *tally
	// bloated is set after a count that read much.
	bloated bool
}

// New returns a Counter. It reads nothing yet.
func New(opts Options) *Counter {
	if opts.Zone == nil {
		opts.Zone = time.Local
	}
	return &Counter{opts: opts, sources: map[string]*transcript.Source{}, ledger: ledger{dir: opts.Cache}}
}

// Count reads what the logs have gained and answers q. Logs that cannot be
// read do not stop it; the report's Notices name them.
func (c *Counter) Count(q Query) (Report, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bloated { // only a caller that lives on pays for this
		debug.FreeOSMemory()
	}

	notices := c.ledger.open()
	defer c.ledger.close()
	before := c.ledger.size()
	more, err := c.refresh(q.Roles)
	if err != nil {
		c.ledger.forget()
		return Report{}, err
	}
	c.ledger.save()
	c.bloated = c.ledger.size()-before > stageSize/8

	bills := billing(c.ledger.Conversations, q.Roles, c.opts.Logs.Project)
	if !c.tally.continues(&c.ledger, q, bills) {
		c.tally = newTally(&c.ledger, q, c.opts)
	}
	if err := c.tally.catchUp(&c.ledger, bills); err != nil {
		c.ledger.forget()
		return Report{}, err
	}
	return newReport(q.Roles, c.tally.rows(), append(notices, more...)), nil
}
