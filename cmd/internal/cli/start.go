package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/project"
	"swarmforge/internal/text"
	"swarmforge/launcher"
	"swarmforge/launcher/terminal"
	"swarmforge/tools/status"
)

// commit is set by the build scripts.
var commit string

func startCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "swarm [DIR]",
		Short: "Run a team of coding agents on one repository",
		Long: "Start the swarm of the project in DIR, or bring a running one in line with its conf.\n" +
			"Each role gets a tmux session and a git worktree, and a daemon carries their mail.\n" +
			"`close-swarm` stops it. `sf-queue` counts its mail, and `sf-tokens` its tokens.",
		Example: "  swarm init && swarm\n  swarm ~/src/shop",
		Version: version(),
		Args:    a.inFolder,
		PreRunE: a.personOnly,
		RunE: func(c *cobra.Command, args []string) error {
			p, err := project.Find(a.dir)
			if err != nil {
				if meant := commandLike(c, a.dir); meant != "" {
					return fmt.Errorf("%s: no such folder or command; did you mean `%s`?", args[0], meant)
				}
				return err
			}
			team, err := a.launch(p, a.out)
			if err != nil {
				return err
			}
			return a.ready(team)
		},
	}
}

// commandLike returns the command that a word which names no folder may have meant, or "".
func commandLike(root *cobra.Command, word string) string {
	meant := map[string]string{
		"start": "swarm", "run": "swarm", "up": "swarm", "stop": "close-swarm", "close": "close-swarm", "down": "close-swarm",
		"kill": "close-swarm", "queue": "sf-queue", "tokens": "sf-tokens", "cost": "sf-tokens", "version": "swarm --version",
	}
	for _, c := range root.Commands() {
		if !c.Hidden {
			meant[c.Name()] = c.CommandPath()
		}
	}
	// Of words that are as near, the longer is taken: "stauts" is "status", not "stats".
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }
	if nearest, edits := text.Nearest(word, slices.SortedFunc(maps.Keys(meant), longestFirst)); edits <= len(nearest)/3 {
		return meant[nearest]
	}
	return ""
}

// launch starts a project's swarm.
func (a *app) launch(p project.Project, out io.Writer) (*handoff.Team, error) {
	programs := programs()
	o := launcher.Options{Out: out, Helpers: slices.Sorted(maps.Keys(programs)), Siblings: siblings}
	for _, c := range a.swarm().Commands() {
		if isForAgents(c) {
			o.Commands = append(o.Commands, c.CommandPath())
		}
	}
	for _, name := range o.Helpers {
		if isForAgents(programs[name](a)) {
			o.Commands = append(o.Commands, name)
		}
	}
	return launcher.Start(p, o)
}

// forAgents marks a command outside their own group that agents may run unasked.
const forAgents = "agents"

var agentsToo = map[string]string{forAgents: "yes"}

func isForAgents(c *cobra.Command) bool {
	return c.GroupID == working || c.Annotations[forAgents] != ""
}

// ready tells the person that the swarm runs, and shows it to them.
func (a *app) ready(team *handoff.Team) error {
	fmt.Fprintf(a.out, "Swarm ready: %s\n", text.List(team.Names(), 12))
	if l, err := ledger.Read(team.Project); err == nil {
		status.PrintAttention(a.out, l.AttentionList(), a.now())
	}
	if backend, _ := terminal.Chosen(team.Project); backend != nil { // if unreadable, the daemon says so
		fmt.Fprintf(a.out, "Roles get their own windows in %s.\n", text.Line(backend.Label))
	} else if a.interactive() && a.getenv("TMUX") == "" { // nested, the key to detach would reach the outer tmux
		return a.attach(team, team.First().Name)
	}
	fmt.Fprintf(a.out, "Talk to %s with `swarm attach`, watch with `swarm status`, stop with `close-swarm`.\n", team.First().Name)
	return nil
}

// interactive reports whether a person's terminal is at both ends.
func (a *app) interactive() bool {
	return !slices.ContainsFunc([]any{a.in, a.out}, func(stream any) bool {
		f, ok := stream.(*os.File)
		return !ok || !term.IsTerminal(int(f.Fd()))
	})
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && commit == "" {
		for _, s := range info.Settings {
			if s.Key == "vcs.revision" {
				return s.Value[:min(len(s.Value), 12)]
			}
		}
		return "unknown: built without version control information"
	}
	return strings.TrimSpace(commit)
}
