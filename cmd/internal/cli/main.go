// Package cli is the command line: one file for each command, which parses its
// arguments, calls one function and prints. It is also where the parts that do
// not know each other are wired together.
package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"swarmforge/handoff"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
)

// app is what a command may use of its surroundings.
type app struct {
	in       io.Reader
	out, err io.Writer
	getenv   func(string) string
	now      func() time.Time
	// dir is where the command was called, or the project folder that it was given.
	dir string
}

// A command is a subcommand of swarm, or a program of its own.
type command func(*app) *cobra.Command

// Groups of subcommands, as the help shows them.
const (
	running  = "Running"
	watching = "Watching"
	steering = "Steering"
	working  = "For agents"
	quality  = "Quality"
	planning = "Plans"
)

// Main runs the named program and exits. The swarm program becomes another when
// it is called through a link with that one's name.
func Main(name string) {
	if called := filepath.Base(os.Args[0]); name == "swarm" && programs()[called] != nil {
		name = called
	}
	a := &app{in: os.Stdin, out: os.Stdout, err: os.Stderr, getenv: os.Getenv, now: time.Now, dir: "."}
	os.Exit(a.run(name, os.Args[1:]))
}

// run returns the exit status: 0 for success, 1 for an error, and 2 for a
// refusal that the caller can repair.
func (a *app) run(name string, args []string) int {
	programs := programs()
	if name == "swarm" && len(args) > 0 && programs[args[0]] != nil {
		name, args = args[0], args[1:]
	}
	var root *cobra.Command
	if program := programs[name]; program != nil {
		root = program(a)
		root.CompletionOptions.DisableDefaultCmd = true
	} else {
		root = a.swarm()
	}
	root.SetArgs(append([]string{}, args...))
	root.SetIn(a.in)
	root.SetOut(a.out)
	root.SetErr(a.err)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error {
		if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") && strings.Contains(arg, " ") }) {
			err = fmt.Errorf("%w\nPut -- before a text that starts with a hyphen, and any options before that", err)
		}
		return misuse(c, err)
	})

	err := root.Execute()
	if err == nil {
		return 0
	}
	fmt.Fprintln(a.err, text.Plain(err.Error()))
	if refusal.Is(err) {
		return 2
	}
	return 1
}

// swarm returns the swarm program, with its subcommands.
func (a *app) swarm() *cobra.Command {
	root := startCommand(a)
	for _, build := range subcommands() {
		root.AddCommand(build(a))
	}
	for _, group := range []string{running, watching, steering, working, quality, planning} {
		root.AddGroup(&cobra.Group{ID: group, Title: group + ":"})
	}
	return root
}

func misuse(c *cobra.Command, err error) error {
	example, _, _ := strings.Cut(strings.TrimSpace(c.Example), "\n")
	return refusal.Errorf("%w\nUsage: %s\nExample: %s", err, c.UseLine(), cmp.Or(example, c.CommandPath()))
}

// many is the upper bound of a command that joins its last arguments into text.
const many = 1 << 20

// takes accepts from least to most arguments.
func takes(least, most int) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return misuse(c, fmt.Errorf("%s needs more arguments", c.CommandPath()))
		case len(args) > most:
			return misuse(c, fmt.Errorf("%s does not take the argument %.60q", c.CommandPath(), args[most]))
		}
		return nil
	}
}

// inFolder accepts an optional project folder, and goes there.
func (a *app) inFolder(c *cobra.Command, args []string) error {
	if len(args) == 1 {
		a.dir = args[0]
	}
	return takes(0, 1)(c, args)
}

// words joins a command's last arguments into one text, which errors call what.
func words(args []string, what string) (string, error) {
	switch s := strings.TrimSpace(strings.Join(args, " ")); {
	case s == "":
		return "", refusal.Errorf("%s is empty; give it a text", what)
	case len(s) > handoff.MaxNote:
		return "", refusal.Errorf("%s is longer than %d KB; put it in a file and name that", what, handoff.MaxNote>>10)
	default:
		return s, nil
	}
}
