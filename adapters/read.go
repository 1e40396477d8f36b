package adapters

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"swarmforge/internal/text"
)

// State is what an agent is doing.
type State string

// The states of a running agent. Only Idle and RateLimited mean that its prompt
// is empty and no turn is running.
const (
	Starting    State = "starting"
	Idle        State = "idle"
	Busy        State = "busy"
	Drafting    State = "drafting"
	Dialog      State = "dialog"
	RateLimited State = "rate-limited"
	Unknown     State = "unknown"
)

// UnmarshalText refuses a word that is not a state.
func (s *State) UnmarshalText(src []byte) error {
	known := []string{"", "starting", "idle", "busy", "drafting", "dialog", "rate-limited", "unknown"}
	if *s = State(strings.ToLower(string(src))); !slices.Contains(known, string(*s)) {
		return fmt.Errorf("%q is not a state%s", src, text.Suggest(string(src), known[1:]))
	}
	return nil
}

// maxDetail is the length of the longest Reading.Detail.
const maxDetail = 200

// Reading is what a screen says.
type Reading struct {
	State  State
	Draft  string // the prompt's text, with wrapped rows rejoined and no placeholder
	Detail string // the dialog's question or the limit's message
	// ResetAt is when the limit ends, if the screen says. Screens say "in 20
	// minutes" or "at 3pm" for ever, so keep the first reading's.
	ResetAt time.Time
	Stashed bool // the CLI keeps another draft aside
}

// ScreenSpec describes a CLI's screen by the box in which it takes a message.
type ScreenSpec struct {
	Prompt      Pattern `toml:"prompt"` // the marker that starts the box's first row
	Top         Pattern `toml:"top"`    // the row above the box
	Bottom      Pattern `toml:"bottom"` // the row below it, to its right edge
	PadTop      int     `toml:"pad_top"`
	PadBottom   int     `toml:"pad_bottom"`
	Placeholder Pattern `toml:"placeholder"` // what an empty box shows, unless that is dim
	Stashed     Pattern `toml:"stashed"`     // below the box, while KeySpec.Stash holds a draft

	Starting Sign `toml:"starting"`
	Busy     Sign `toml:"busy"`
	Dialog   Sign `toml:"dialog"`
	Limit    Sign `toml:"limit"`
}

// Sign recognises a state by a match in any one part of the screen.
type Sign struct {
	Title Pattern `toml:"title"` // the pane's title
	Above Pattern `toml:"above"` // the conversation, where the agent can print anything
	Frame Pattern `toml:"frame"` // the box's borders and what is below them
	// Instead is tried on what stands in the place of an empty prompt: the
	// box's text, or the whole screen if there is no box.
	Instead Pattern `toml:"instead"`
}

// parts is a screen, divided as a Sign is.
type parts struct{ title, above, frame, instead string }

func (sign Sign) find(p parts) (string, bool) {
	for _, try := range []struct {
		pattern Pattern
		in      string
	}{{sign.Instead, p.instead}, {sign.Frame, p.frame}, {sign.Above, p.above}, {sign.Title, p.title}} {
		if match, ok := try.pattern.find(try.in); ok {
			return match, true
		}
	}
	return "", false
}

func (sign Sign) shows(p parts) bool {
	_, ok := sign.find(p)
	return ok
}

// Read tells the state from a screen.
func (a *Adapter) Read(s Screen, now time.Time) Reading {
	if a.Generic() {
		return Reading{State: Unknown}
	}
	spec, rows := a.Screen, parse(s.Text)
	p := parts{title: s.Title, instead: join(rows)}
	if p.instead == "" {
		return Reading{State: Starting}
	}
	var r Reading
	var empty bool
	e, found := spec.findEditor(rows, s)
	if found {
		r.Draft, empty = spec.content(e)
		p.above, p.instead = join(e.above), join(e.text)
		p.frame = join(slices.Concat(rows[max(e.top, 0):e.top+1], rows[e.bottom:]))
		r.Stashed = spec.Stashed.matches(p.frame)
	}

	if match, ok := spec.Dialog.find(p); ok {
		return Reading{State: Dialog, Detail: detail(cmp.Or(question(p.instead), match))}
	}
	limit, limited := spec.Limit.find(p)
	switch {
	case spec.Starting.shows(p):
		r.State = Starting
	case spec.Busy.shows(p):
		r.State = Busy
	case !found:
		return Reading{State: Unknown}
	case !empty:
		r.State = Drafting
	case limited:
		r.State, r.Detail, r.ResetAt = RateLimited, detail(limit), resetTime(unframe(limit), now)
	default:
		r.State = Idle
	}
	return r
}

// question returns the last line that asks something, or "". Only so much of
// the screen can be the dialog's; the rest is conversation.
func question(screen string) string {
	const dialogRows, asks = 16, Pattern(`^.*[^\s?]\?( |$)`)
	lines := strings.Split(screen, "\n")
	for _, line := range slices.Backward(lines[max(len(lines)-dialogRows, 0):]) {
		if q, ok := asks.find(line); ok {
			return q
		}
	}
	return ""
}

// unframe returns s on one line, without the borders and scroll bars in it.
func unframe(s string) string {
	isFrame := func(r rune) bool { return r == ' ' || r == '\n' || r >= '─' && r <= '▟' }
	return strings.Join(strings.FieldsFunc(s, isFrame), " ")
}

func detail(s string) string { return text.Cut(unframe(s), maxDetail) }
