// Package adapters knows how to start each agent CLI, read its screen and wake
// it. All that differs between CLIs is in the TOML files of builtin/, whose
// keys docs/adapters.md describes.
package adapters

import (
	"time"

	"swarmforge/internal/text"
)

// Adapter is one CLI's TOML file. It survives a round trip through JSON.
type Adapter struct {
	Name    string `toml:"-"`
	Program string `toml:"program"`

	Launch       LaunchSpec       `toml:"launch"`
	Conversation ConversationSpec `toml:"conversation"`
	Keys         KeySpec          `toml:"keys"`
	Screen       ScreenSpec       `toml:"screen"`
	Status       SignalSpec       `toml:"signal"`
}

// KeySpec says what to type.
type KeySpec struct {
	Brackets      bool   `toml:"brackets"`        // mark the text as a paste
	SubmitDelayMS int    `toml:"submit_delay_ms"` // if set, CR goes separately, this much later
	Interrupt     string `toml:"interrupt"`
	Stash         string `toml:"stash"` // sets a draft aside, and brings it back
}

// Generic reports whether the adapter has no screen patterns, so that Read can
// only answer Unknown.
func (a *Adapter) Generic() bool { return a.Screen.Prompt == "" }

// HasSystemPrompt reports whether Command puts the role's rules where the CLI
// keeps them for good, so that the agent needs no first prompt.
func (a *Adapter) HasSystemPrompt() bool { return a.Launch.SystemPrompt }

// TakesFirstMessage reports whether Command can pass a first prompt. If so,
// and there is no system prompt, it puts the rules in that.
func (a *Adapter) TakesFirstMessage() bool { return len(a.Launch.Message) > 0 }

// Wake returns the bytes that enter message, made one harmless line, in one raw
// write. If submitted is false, a CR must follow separately, after SubmitDelay
// and once the text stands alone in the prompt.
func (a *Adapter) Wake(message string) (keys string, submitted bool) {
	keys = text.Line(message)
	if a.Keys.Brackets {
		keys = "\x1b[200~" + keys + "\x1b[201~"
	}
	if a.SubmitDelay() > 0 {
		return keys, false
	}
	return keys + "\r", true
}

// SubmitDelay is how long after a paste the CLI takes CR for a new line.
func (a *Adapter) SubmitDelay() time.Duration {
	return time.Duration(a.Keys.SubmitDelayMS) * time.Millisecond
}

// Interrupt returns the bytes that end a running turn, or "" if none are known.
func (a *Adapter) Interrupt() string { return a.Keys.Interrupt }

// InterruptOn is Interrupt for a screen, and spares its draft even if the turn
// has ended meanwhile. It returns "" if that would overwrite a stashed one.
func (a *Adapter) InterruptOn(s Screen) string {
	switch r := a.Read(s, time.Time{}); {
	case r.Draft == "":
		return a.Keys.Interrupt
	case r.Stashed:
		return ""
	}
	return a.Keys.Stash + a.Keys.Interrupt + a.Keys.Stash
}
