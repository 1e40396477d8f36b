package cli

import (
	"github.com/spf13/cobra"

	"swarmforge/handoff/post"
	"swarmforge/launcher/supervise"
)

var (
	restartCommand = roleCommand(supervise.OpRestart, running, "Start a role's agent again, in the same conversation")
	wakeCommand    = roleCommand(supervise.OpWake, steering, "Wake a role as soon as its prompt is empty")
	pauseCommand   = pausing("pause", true, "Let agents finish what they hold, and wake nobody")
	resumeCommand  = pausing("resume", false, "Go on after a pause")
)

// roleCommand returns a command that asks the supervisor to do op to a role.
func roleCommand(op, group, short string) command {
	return func(a *app) *cobra.Command {
		return &cobra.Command{
			Use:               op + " ROLE",
			Short:             short,
			Example:           "  swarm " + op + " coder",
			GroupID:           group,
			Args:              takes(1, 1),
			ValidArgsFunction: a.roles,
			PreRunE:           a.personOnly,
			RunE:              func(_ *cobra.Command, args []string) error { return a.tellSupervisor(op, args[0]) },
		}
	}
}

func pausing(name string, pause bool, short string) command {
	return func(a *app) *cobra.Command {
		return &cobra.Command{
			Use:     name,
			Short:   short,
			Example: "  swarm " + name,
			GroupID: running,
			Args:    takes(0, 0),
			PreRunE: a.personOnly,
			RunE:    func(*cobra.Command, []string) error { return a.tell(post.OpPause, pause) },
		}
	}
}
