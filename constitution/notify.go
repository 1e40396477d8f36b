package constitution

// Notify says how the person is told of what needs them.
type Notify struct {
	// Command is run by a shell for each new attention, which it gets as JSON on
	// standard input.
	Command string `json:"command,omitempty" toml:"command"`
}
