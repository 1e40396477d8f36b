package queue

import (
	"encoding/json"
	"sync"
	"time"

	"swarmforge/handoff"
	"swarmforge/internal/durable"
	"swarmforge/internal/project"
)

// counts remembers how much finished mail each folder held, so that only the
// folders that have changed are listed again.
type counts struct {
	path    string
	mu      sync.Mutex
	known   map[string]count
	changed bool
}

type count struct {
	N     int       `json:"n"`
	Stamp time.Time `json:"stamp"`
}

func readCounts(p project.Project) *counts {
	c := &counts{path: p.State("queue-counts.json")}
	if durable.ReadJSON(c.path, &c.known) != nil || c.known == nil {
		c.known = map[string]count{}
	}
	return c
}

// of returns the count that is kept under key for dir, or makes it anew.
func (c *counts) of(key, dir string, recount func() (int, error)) (int, error) {
	stamp := handoff.SettledAt(dir)
	c.mu.Lock()
	old := c.known[key]
	c.mu.Unlock()
	if !stamp.IsZero() && old.Stamp.Equal(stamp) {
		return old.N, nil
	}
	n, err := recount()
	if err == nil && !stamp.IsZero() && n > worthKeeping {
		c.mu.Lock()
		c.known[key], c.changed = count{n, stamp}, true
		c.mu.Unlock()
	}
	return n, err
}

// worthKeeping is the count below which listing a folder costs next to nothing.
const worthKeeping = 100

// save is only for speed, so it may fail, as it does inside a sandbox.
func (c *counts) save() {
	if data, err := json.Marshal(c.known); err == nil && c.changed {
		_ = durable.WriteCache(c.path, data)
	}
}
