package cli

import (
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"swarmforge/tools/demo"
)

func demoCommand(a *app) *cobra.Command {
	var asPlan bool
	c := &cobra.Command{
		Use:     "demo",
		Short:   "Watch scripted agents take a task round a scratch project; needs no key or agent CLI",
		Example: "  swarm demo",
		GroupID: running,
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			story := demo.OneTask
			if asPlan {
				story = demo.Plan
			}
			ctx, stop := signal.NotifyContext(c.Context(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
			defer stop()
			return demo.Run(ctx, a.out, story())
		},
	}
	c.Flags().BoolVar(&asPlan, "plan", false, "watch a plan run on three coders")
	return c
}

func scriptedAgentCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     demo.AgentCommand + " [MESSAGE]",
		Short:   "Be one of the demo's agents; `swarm demo` starts this itself",
		Example: "  swarm " + demo.AgentCommand,
		Hidden:  true,
		Args:    takes(0, 1),
		RunE:    func(_ *cobra.Command, args []string) error { return demo.Agent(a.in, a.out, len(args) > 0) },
	}
}
