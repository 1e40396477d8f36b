package supervise

import (
	"strings"

	"swarmforge/handoff/ledger"
)

// Down reports whether a role's agent has crashed too often to be started again.
func Down(r *ledger.Role) bool { return r.State == Crashed && strings.HasPrefix(r.Detail, downPrefix) }
