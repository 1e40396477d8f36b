package constitution

// Notify says how the person is told of what needs them.
type Notify struct {
	// Command is run by a shell when something comes on the attention list, and
	// gets that as JSON on standard input.
	Command string `json:"command,omitempty" toml:"command"`
}
