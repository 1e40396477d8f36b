// Package draft proposes how to split a goal, as a plan file to fill in.
package draft

import (
	"cmp"
	_ "embed" // for strategies.toml
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
	"swarmforge/internal/tomlfile"
	"swarmforge/tools/plan"
)

//go:embed strategies.toml
var strategiesTOML string

type strategy struct {
	Name, Suits string
	Cues, Guide []string
	PauseAfter  int `toml:"pause_after"`
	Task        []plan.Task
}

// Request says what to draft.
type Request struct {
	Goal string
	// Strategy, if set, is taken whatever the goal says.
	Strategy string
	// Test is the project's test command, which is the done_when of each of Tasks.
	Test string
	// Tasks, if set, stand in place of the strategy's outline.
	Tasks  []plan.Task
	Advice Advice
}

// Advice is what earlier plans teach.
type Advice struct {
	// Avoid names strategies that are proposed only if no other is left.
	Avoid []string
	// Lines are shown as they are.
	Lines []string
}

// Write returns a plan file. What is left to fill in is empty, so that
// `swarm plan check` refuses the file until that is done.
func Write(r Request) (string, error) {
	var known struct{ Strategy []strategy }
	if err := tomlfile.Decode("strategies.toml", strategiesTOML, &known); err != nil {
		return "", err
	}
	s, why, err := r.choose(known.Strategy)
	if err != nil {
		return "", err
	}
	var b strings.Builder
	comment := func(format string, args ...any) { fmt.Fprintln(&b, "#", text.Line(fmt.Sprintf(format, args...))) }
	comment("Strategy: %s, %s. It suits %s.", s.Name, why, s.Suits)
	for _, line := range slices.Concat(s.Guide, r.Advice.Lines) {
		comment("- %s", line)
	}
	comment("Others, with --strategy:")
	for _, other := range known.Strategy {
		if other.Name != s.Name {
			comment("- %s: %s", other.Name, other.Suits)
		}
	}
	comment("A worker sees only its own task. Optional keys: after, phase, to, context, out_of_scope, budget = { minutes = 30 }.")
	fmt.Fprintf(&b, "name = %s\ngoal = %s\nstrategy = %s\n", quote(Slug(r.Goal, plan.MaxName)), quote(r.Goal), quote(s.Name))
	if s.PauseAfter != 0 && r.Tasks == nil {
		fmt.Fprintf(&b, "pause_after = [%d]\n", s.PauseAfter)
	}
	for _, t := range r.Tasks {
		fmt.Fprintf(&b, "\n[[task]]\nid = %s\nchange = %s\nfiles = %s\ndone_when = %s\ncontext = %s\n", quote(t.ID), quote(t.Change), quote(t.Files), quote(r.Test), quote(t.Context))
	}
	if r.Tasks == nil {
		for _, t := range s.Task {
			outline(&b, t)
		}
	}
	return b.String(), nil
}

func outline(b *strings.Builder, t plan.Task) {
	fmt.Fprintf(b, "\n[[task]]\nid = %s\nchange = \"\" # %s\nfiles = [] # gitignore syntax, as in \"/auth/\"; tests included\ndone_when = \"\" # a command that fails until this is done\n", quote(t.ID), t.Change)
	if t.After != nil {
		fmt.Fprintf(b, "after = %s\n", quote(t.After))
	}
	if t.Phase != 0 {
		fmt.Fprintf(b, "phase = %d\n", t.Phase)
	}
}

// quote spells a string or a list of them in TOML, which takes JSON's escapes.
func quote(v any) string {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(v) // strings always encode
	return strings.NewReplacer("\x7f", `\u007f`, "\ufffd", `\ufffd`).Replace(strings.TrimSpace(b.String()))
}

// choose returns the strategy that fits, and the reason.
func (r Request) choose(all []strategy) (strategy, string, error) {
	var names []string
	for _, s := range all {
		if names = append(names, s.Name); strings.EqualFold(s.Name, r.Strategy) {
			return s, "as you asked", nil
		}
	}
	if r.Strategy != "" {
		return strategy{}, "", refusal.Errorf("unknown strategy %.40q%s", r.Strategy, text.Suggest(r.Strategy, names))
	}
	score := func(s strategy) int {
		if slices.Contains(r.Advice.Avoid, s.Name) {
			return -1
		}
		return len(s.cuesIn(r.Goal))
	}
	best := slices.MaxFunc(all, func(a, b strategy) int { return score(a) - score(b) })
	if cues := best.cuesIn(r.Goal); len(cues) > 0 {
		return best, fmt.Sprintf("as the goal says %q", text.List(cues, 3)), nil
	}
	return best, "as the goal points to no better one", nil
}

func (s strategy) cuesIn(goal string) []string {
	return slices.DeleteFunc(words(goal), func(word string) bool {
		return !slices.ContainsFunc(s.Cues, func(cue string) bool {
			return strings.HasPrefix(word, cue) && (len(cue) > 3 || len(word) <= len(cue)+1)
		})
	})
}

func words(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(c rune) bool { return (c < 'a' || c > 'z') && (c < '0' || c > '9') })
}

// Slug makes a name of at most room characters from the first words of s.
func Slug(s string, room int) string {
	slug := ""
	for _, word := range words(s) {
		if len(slug)+len(word) > room {
			break
		}
		slug += word + "-"
	}
	return cmp.Or(strings.TrimSuffix(slug, "-"), "plan")
}
