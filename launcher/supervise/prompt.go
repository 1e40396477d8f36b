package supervise

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"swarmforge/adapters"
)

var (
	// clocks matches counters and durations, such as the 12 of "In [12]:" or "1m 5s".
	clocks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+(\.\d+)?[hmsk]?`) })
	// invitation matches the way that prompts end.
	invitation = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[>❯›»$#%λ→:]$`) })
)

// emptyPrompt is what a program's cursor line looks like when it waits for
// input. It serves where no adapter can read the screen.
type emptyPrompt struct {
	// Needless is set once the adapter has read the screen. From then on, a
	// screen that it does not know is some panel of the CLI, and not a prompt.
	Needless bool `json:"needless,omitempty"`
	// Learned is set if the rest is, and Sure if the program waited for input at it.
	Learned bool `json:"learned,omitempty"`
	Sure    bool `json:"sure,omitempty"`

	Line string `json:"line"`
	// Lead is the part of Line before the cursor; the rest may be a placeholder.
	Lead string `json:"lead"`
}

// promptOn returns the screen's cursor line as a prompt.
func promptOn(s adapters.Screen) emptyPrompt {
	line := adapters.CursorLine(s)
	lead := []rune(line)
	if len(lead) < s.Width {
		lead = lead[:min(s.CursorX, len(lead))]
	}
	return emptyPrompt{Learned: true, Line: shape(line), Lead: shape(string(lead))}
}

// shape leaves out of a line what changes from one prompt to the next.
func shape(line string) string { return squeeze(clocks().ReplaceAllString(line, "0")) }

func (p emptyPrompt) String() string {
	data, _ := json.Marshal(p) // strings only: it cannot fail
	return string(data)
}

func parsePrompt(s string) emptyPrompt {
	var p emptyPrompt
	_ = json.Unmarshal([]byte(s), &p) // a pane with no note has learned nothing
	return p
}

// yieldsTo reports whether shown is a better guess than p. The first screen may
// be a banner or a progress line, which gives way to a real prompt. A real
// prompt never gives way to itself with text typed after it.
func (p emptyPrompt) yieldsTo(shown emptyPrompt, still bool) bool {
	switch {
	case !p.Learned:
		return true
	case !still || p.Sure || p.is(shown) || invitation().MatchString(p.Lead):
		return false
	case p.Lead != "" && strings.HasPrefix(shown.Lead, p.Lead):
		return false
	}
	return invitation().MatchString(shown.Lead) || shown.Line == ""
}

func (p emptyPrompt) is(shown emptyPrompt) bool {
	return p.Learned && p.Line == shown.Line && p.Lead == shown.Lead
}

// read tells a screen's state by its cursor line.
func (p emptyPrompt) read(s adapters.Screen, still bool, wakeText string) adapters.Reading {
	shown := promptOn(s)
	draft, typedAfter := strings.CutPrefix(shown.Line, p.Lead)
	border := strings.TrimLeftFunc(p.Line, func(c rune) bool { return c < '─' || c > '╿' })
	switch {
	case p.Learned && typedAfter && strings.Trim(draft, border) == shape(wakeText) && !adapters.ShowsQuestion(s):
		return adapters.Reading{State: adapters.Drafting, Draft: wakeText}
	case !still:
		return adapters.Reading{State: adapters.Busy}
	case adapters.ShowsQuestion(s):
		return adapters.Reading{State: adapters.Dialog, Detail: adapters.CursorLine(s)}
	case p.is(shown):
		return adapters.Reading{State: adapters.Idle}
	case p.Learned && typedAfter && p.Lead != "":
		return adapters.Reading{State: adapters.Drafting, Draft: draft}
	}
	return adapters.Reading{State: adapters.Unknown}
}
