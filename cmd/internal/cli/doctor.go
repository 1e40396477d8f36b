package cli

import (
	"errors"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"swarmforge/internal/project"
	"swarmforge/tools/doctor"
)

func doctorCommand(a *app) *cobra.Command {
	var fix bool
	var agent string
	var verdict error
	c := &cobra.Command{
		Use:     "doctor [DIR]",
		Short:   "Check git, tmux, the conf, prompts, agent CLIs, state and gate commands",
		Example: "  swarm doctor\n  swarm doctor --fix\n  swarm doctor --probe aider -- --no-pretty",
		GroupID: watching,
		Args: func(c *cobra.Command, args []string) error {
			own, _ := splitAtDash(c, args)
			return a.inFolder(c, own)
		},
		PostRunE: func(*cobra.Command, []string) error { return verdict },
	}
	c.Flags().BoolVar(&fix, "fix", false, "make the repairs that can lose nothing")
	c.Flags().StringVar(&agent, "probe", "", "start this `AGENT`, with any arguments after --, and show how its screen is read")
	return a.showing(c, func(args []string) (view, error) {
		p, err := project.Find(a.dir)
		if p.Root == "" { // else the error is in its state, which is examined too
			return nil, err
		}
		if agent != "" {
			ctx, stop := signal.NotifyContext(c.Context(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			_, theirs := splitAtDash(c, args)
			return doctor.Probe(ctx, p, agent, theirs)
		}
		report := doctor.Examine(p, doctor.Options{Fix: fix, Siblings: siblings})
		if !report.Healthy() {
			verdict = errors.New("there are problems; each has its remedy above")
		}
		return report, nil
	})
}

// splitAtDash returns the arguments before and after "--".
func splitAtDash(c *cobra.Command, args []string) (before, after []string) {
	if n := c.ArgsLenAtDash(); n >= 0 {
		return args[:n], args[n:]
	}
	return args, nil
}
