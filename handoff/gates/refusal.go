package gates

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"swarmforge/internal/text"
)

// refusalBytes keeps a refusal and a line on what to do next under 400 tokens
// even at three bytes to the token, which is what paths and code cost.
const refusalBytes = 1050

// quoteMark starts each line of a command's output.
const quoteMark = "  | "

// Refusal tells an agent why its work was not handed on and what to do. A
// limit of 0 leaves the attempt out.
func (r *Report) Refusal(attempt, limit int) string {
	failed := r.With(Failed)
	head := "REFUSED"
	if limit > 0 {
		head += fmt.Sprintf(" (attempt %d of %d)", attempt, limit)
	}
	head += ": " + clip(text.List(names(failed), 8), 150) + " failed.\n"
	foot := "Full output: " + text.Plain(r.Log) + "\n"

	var b strings.Builder
	room := refusalBytes - len(head) - len(foot)
	var quoted []Result
	for i, g := range failed {
		if j := slices.IndexFunc(quoted, g.echoes); j >= 0 {
			g.Tail = "(the same as for " + quoted[j].Name + ")"
		}
		part := g.refusal(room / (len(failed) - i))
		if strings.Contains(part, "\n"+quoteMark) {
			quoted = append(quoted, g)
		}
		room -= len(part)
		b.WriteString(part)
	}
	return head + b.String() + foot
}

// echoes reports whether g printed what another gate did, but for how long it took.
func (g Result) echoes(other Result) bool {
	times := regexp.MustCompile(`\d+\.\d+ ?m?s\b`)
	return times.ReplaceAllString(g.Tail, "") == times.ReplaceAllString(other.Tail, "")
}

// FaultsWork reports whether a gate failed for the commits, and not only for the
// words that were to go with them.
func (r *Report) FaultsWork() bool {
	return slices.ContainsFunc(r.With(Failed), func(g Result) bool {
		return g.Name != "review" && slices.ContainsFunc(g.blocking(), func(f Finding) bool { return !strings.HasSuffix(f.Reason, inNote) })
	})
}

// refusal describes one failed gate in at most room bytes. The first finding
// and its fix come before all else.
func (g Result) refusal(room int) string {
	blocking := g.blocking()
	if len(blocking) == 0 || room < 40 {
		return ""
	}
	const more = len("  and 100000 more\n")
	fix := clip("  Fix: "+text.Line(blocking[0].Fix), room*3/5) + "\n"
	if len(blocking) > 1 {
		room -= more
	}
	out := clip(g.Name+": "+blocking[0].describe(), room-len(fix)-1) + "\n" + fix
	for i := 1; i < len(blocking); i++ {
		f, previous := blocking[i], blocking[i-1]
		line := "  " + f.describe()
		if f.Reason == previous.Reason {
			line = "  also " + f.place()
		}
		if f.Fix != previous.Fix {
			line += "; fix: " + text.Line(f.Fix)
		}
		if len(out)+len(line) >= room {
			return out + fmt.Sprintf("  and %d more\n", len(blocking)+g.Omitted-i)
		}
		out += line + "\n"
	}
	for line := range strings.Lines(g.Tail) {
		if line = quoteMark + text.Line(line) + "\n"; len(out)+len(line) > room {
			break
		}
		out += line
	}
	return out
}

// Warnings gives the first finding of each gate that warned, a line each.
func (r *Report) Warnings() string {
	var b strings.Builder
	for _, g := range r.With(Warned) {
		b.WriteString(clip(g.Name+": "+g.Findings[0].describe(), 160))
		if more := len(g.Findings) + g.Omitted - 1; more > 0 {
			fmt.Fprintf(&b, ", and %d more", more)
		}
		b.WriteString("\n")
	}
	return b.String()
}

// clip shortens s to n bytes.
func clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return strings.ToValidUTF8(s[:max(0, n-len("…"))], "") + "…"
}
