package guardrail

import (
	"strings"

	"swarmforge/handoff"
	"swarmforge/internal/durable"
)

// warningHeader marks the notes that are worth breaking into a turn for.
const warningHeader = "guardrail"

// Warnings takes the guardrails' notes from a role's inbox, and returns their
// text or "". It serves a hook that the CLI runs before a tool call.
func Warnings(box handoff.Mailbox) string {
	var said []string
	for it, err := range box.Waiting(handoff.Urgent + "~") {
		// Of several hooks at once, the one that moves the note shows it.
		if err == nil && it.Get(warningHeader) != "" && durable.Move(it.Path, box.Path(handoff.Completed, it.Name())) == nil {
			said = append(said, it.Remark())
		}
	}
	return strings.Join(said, "\n")
}
