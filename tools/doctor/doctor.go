// Package doctor finds what would keep a swarm from working, and says how to
// put each thing right.
package doctor

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"swarmforge/internal/project"
	"swarmforge/internal/text"
)

// Level says how much a finding matters.
type Level string

// The values of Level. Only a Problem keeps a swarm from working.
const (
	OK      Level = "ok"
	Fixed   Level = "fixed"
	Warning Level = "warning"
	Problem Level = "problem"
)

// Finding is the result of one check.
type Finding struct {
	Check  string `json:"check"`
	Level  Level  `json:"level"`
	Text   string `json:"text"`
	Remedy string `json:"remedy,omitempty"`
}

// Report is every finding about a project.
type Report struct {
	Findings []Finding `json:"findings"`
}

// Options are the circumstances of an examination.
type Options struct {
	// Fix makes the repairs that can lose nothing.
	Fix bool
	// Siblings are the programs that swarm needs beside it.
	Siblings []string
}

// exam is one run of Examine.
type exam struct {
	Options
	Report
	project project.Project
}

// Examine checks the machine and a project. Without Fix it changes nothing,
// beyond what the project's own gate commands do.
func Examine(p project.Project, o Options) *Report {
	e := &exam{Options: o, project: p}
	e.checkPrograms()
	hasCommits := e.checkRepository()
	config := e.checkConf()
	if config != nil {
		e.checkPrompts(config)
		e.checkAgents(config)
	}
	e.checkState()
	if config != nil && hasCommits {
		e.checkGates(config)
	}
	return &e.Report
}

func (e *exam) add(check string, level Level, text, remedy string) {
	e.Findings = append(e.Findings, Finding{check, level, text, remedy})
}

// passes notes each of the errors that err joins, and reports whether there are
// none. Our errors end in their remedy; otherwise is for those that do not.
func (e *exam) passes(check string, err error, otherwise string) bool {
	if joined, ok := err.(interface{ Unwrap() []error }); ok && err.Error() == errors.Join(joined.Unwrap()...).Error() {
		for _, err := range joined.Unwrap() {
			e.passes(check, err, otherwise)
		}
	} else if err != nil {
		e.note(check, Problem, err.Error(), otherwise)
	}
	return err == nil
}

func (e *exam) note(check string, level Level, message, otherwise string) {
	cause, remedy, found := strings.Cut(message, "; ")
	if !found {
		remedy = otherwise
	}
	e.add(check, level, cause, remedy)
}

// repairable notes a fault that repair puts right, and does that if it may.
func (e *exam) repairable(check, fault string, repair func() error) {
	if !e.Fix {
		e.add(check, Warning, fault, "run `swarm doctor --fix`")
	} else if err := repair(); err != nil {
		e.add(check, Problem, fault+", and the repair failed: "+err.Error(), "check the folder's owner and the free space")
	} else {
		e.add(check, Fixed, fault, "")
	}
}

// Healthy reports whether no problem was found.
func (r *Report) Healthy() bool {
	return !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Level == Problem })
}

// Print writes each finding, with its remedy below it.
func (r *Report) Print(out io.Writer) error {
	indent := "\n" + strings.Repeat(" ", 18)
	var b strings.Builder
	for _, f := range r.Findings {
		words := f.Text
		if f.Remedy != "" {
			words += "\n→ " + f.Remedy
		}
		fmt.Fprintf(&b, "%-8s %-8s %s\n", f.Level, f.Check, strings.ReplaceAll(text.Plain(words), "\n", indent))
	}
	_, err := io.WriteString(out, b.String())
	return err
}
