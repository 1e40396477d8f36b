package gates

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"swarmforge/internal/text"
)

// Verdict says in a few words what the gates found.
func (r *Report) Verdict() string {
	passed := names(r.With(Passed))
	parts := []string{fmt.Sprint(len(passed), " passed")}
	if commands := slices.DeleteFunc(passed, func(n string) bool { return n != "build" && n != "lint" && n != "test" }); len(commands) > 0 {
		parts[0] += " (with " + strings.Join(commands, ", ") + ")"
	}
	for _, status := range []Status{Failed, Overridden, Warned, Skipped} {
		results := slices.DeleteFunc(r.With(status), func(g Result) bool { return status == Skipped && !g.Missing })
		if len(results) > 0 {
			parts = append(parts, fmt.Sprintf("%s: %s", status, text.List(names(results), 4)))
		}
	}
	return strings.Join(parts, "; ")
}

// Changes says in a few words how much changed, and what that may have broken.
func (r *Report) Changes() string {
	changes := r.Diff.String()
	var breaking, importers []string
	for _, e := range r.Exports {
		if e.Change != ExportAdded {
			breaking, importers = append(breaking, e.Name), append(importers, e.Importers...)
		}
	}
	if len(breaking) > 0 {
		changes += "; API changed: " + text.List(breaking, 2)
	}
	if slices.Sort(importers); len(importers) > 0 {
		changes += "; used by " + text.List(slices.Compact(importers), 1)
	}
	return text.Line(changes)
}

// String renders the whole report for a person.
func (r *Report) String() string {
	var b strings.Builder
	subject := fmt.Sprintf("Commit %.10s", r.Commit)
	if r.Uncommitted {
		subject += " with uncommitted work"
	}
	fmt.Fprintf(&b, "%s: %s\n\n", subject, r.Diff)
	for _, g := range r.Gates {
		g.write(&b)
	}
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(&b, "\n%s:\n  %s\n", title, strings.Join(lines, "\n  "))
		}
	}
	var exports, unscanned []string
	for _, e := range r.Exports {
		line := fmt.Sprintf("%-7s %s in %s", e.Change, e.Name, quotePath(e.File))
		if len(e.Importers) > 0 {
			line += ", used by " + text.Line(text.List(e.Importers, 10))
		}
		exports = append(exports, line)
	}
	for _, f := range r.Unscanned {
		unscanned = append(unscanned, f.describe())
	}
	section("Exports", exports)
	section("Not scanned", unscanned)
	section("Left in the worktree by the commands; list them in .gitignore", listed(r.Left))
	section("Security pass wanted", r.Security)
	return text.Plain(b.String())
}

func (g Result) write(b *strings.Builder) {
	line := fmt.Sprintf("%-10s %-12s", g.Status, g.Name)
	if g.Reused {
		line += " (reused)"
	} else if g.Duration >= time.Second {
		line += fmt.Sprintf(" (%s)", g.Duration.Round(100*time.Millisecond))
	}
	fmt.Fprintln(b, strings.TrimSpace(line+" "+text.Line(g.Note)))
	for i, f := range g.Findings {
		fmt.Fprintf(b, "    %s\n", f.describe())
		if last := i+1 == len(g.Findings); f.Fix != "" && (last || g.Findings[i+1].Fix != f.Fix) {
			fmt.Fprintf(b, "      Fix: %s\n", text.Line(f.Fix))
		}
	}
	if g.Omitted > 0 {
		fmt.Fprintf(b, "    and %d more\n", g.Omitted)
	}
	if g.Log != "" && (len(g.Findings) > 0 || g.Missing) {
		fmt.Fprintf(b, "    | %s\n    Full output: %s\n", strings.ReplaceAll(g.Tail, "\n", "\n    | "), g.Log)
	}
}

func (d Diff) String() string {
	return fmt.Sprintf("%s, +%d -%d", count(d.Files, "file"), d.Added, d.Removed)
}

func (f Finding) describe() string {
	if f.File == "" {
		return text.Line(f.Reason)
	}
	return f.place() + ": " + text.Line(f.Reason)
}

func (f Finding) place() string {
	if f.Line == 0 {
		return quotePath(f.File)
	}
	return quotePath(f.File) + ":" + strconv.Itoa(f.Line)
}

// quotePath quotes a name that would not be read back as it is.
func quotePath(name string) string {
	if quoted := strconv.Quote(name); quoted != `"`+name+`"` || strings.TrimSpace(name) != name {
		return quoted
	}
	return name
}

func names(results []Result) []string {
	list := make([]string, len(results))
	for i, r := range results {
		list[i] = r.Name
	}
	return list
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
