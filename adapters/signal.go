package adapters

import (
	"github.com/tidwall/gjson"

	"swarmforge/internal/text"
)

const maxSignalSize = 64 << 10

// SignalSpec says where a CLI reports its own state.
type SignalSpec struct {
	File   Template         `toml:"file"`   // a JSON file
	Field  string           `toml:"field"`  // the key in it
	States map[string]State `toml:"states"` // what its values mean
}

// Signal returns the state that the CLI with this process id reports, if it
// does. No CLI reports a draft: Idle here means only that no turn is running.
func (a *Adapter) Signal(pid int, l Launch) (State, bool) {
	r := &renderer{Launch: l, PID: pid}
	doc, err := text.ReadFile(r.one(a.Status.File), maxSignalSize)
	if state, ok := a.Status.States[gjson.Get(doc, a.Status.Field).String()]; ok && err == nil {
		return state, true
	}
	return Unknown, false
}
