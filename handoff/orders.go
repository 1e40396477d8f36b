package handoff

import (
	"errors"
	"io/fs"
	"slices"
	"time"

	"swarmforge/internal/durable"
	"swarmforge/internal/project"
)

// OrdersFile is the state file that holds Orders.
const OrdersFile = "orders.json"

// Orders are the person's decisions that agents' commands must obey. The daemon
// derives them from the journal, so that those commands need not read it.
type Orders struct {
	// Paused keeps agents from going on to further mail.
	Paused bool `json:"paused,omitempty"`
	// Halted does that to single roles, and holds the reasons for each.
	Halted map[string][]string `json:"halted,omitempty"`
	// Overrides holds, by task, the person's waivers of failed gates.
	Overrides map[string][]string `json:"overrides,omitempty"`
	Cancelled []Cancellation      `json:"cancelled,omitempty"`
}

// Cancellation is a task whose commits are reverted wherever they turn up.
type Cancellation struct {
	Task    string    `json:"task"`
	At      time.Time `json:"at"`
	Origins []string  `json:"origins"`
	Commits []string  `json:"commits,omitempty"` // oldest first
}

// ReadOrders returns a project's standing orders.
func ReadOrders(p project.Project) (Orders, error) {
	var o Orders
	if err := durable.ReadJSON(p.State(OrdersFile), &o); !errors.Is(err, fs.ErrNotExist) {
		return o, err
	}
	return o, nil
}

// Halts reports whether a role is to be given no further work for now.
func (o Orders) Halts(role string) bool { return o.Paused || len(o.Halted[role]) > 0 }

// Cancels reports whether m belongs to a task that was cancelled.
func (o Orders) Cancels(m *Message) bool {
	return m.IsGit() && slices.ContainsFunc(o.Cancelled, func(c Cancellation) bool {
		return c.Task == m.Get(Task) && slices.Contains(c.Origins, m.TaskOrigin())
	})
}
