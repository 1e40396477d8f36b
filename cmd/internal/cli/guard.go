package cli

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"swarmforge/handoff/guard"
	"swarmforge/internal/refusal"
	"swarmforge/tools/guardrail"
)

func guardCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "guard",
		Short:   "Judge the tool call on standard input; an agent's CLI runs this itself",
		Example: `  echo '{"tool_name": "Bash", "tool_input": {"command": "git push -f"}}' | swarm guard`,
		Hidden:  true,
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			var call guard.Call
			if err := json.NewDecoder(a.in).Decode(&call); err != nil {
				return fmt.Errorf("read the tool call: %w", err)
			}
			team, me, err := a.member()
			if err != nil {
				return err
			}
			if why := guard.For(team, me).Judge(call); why != "" {
				return refusal.Errorf("DENIED: %s", why)
			}
			if warning := guardrail.Warnings(me.Mailbox); warning != "" {
				return refusal.Errorf("NOTE from swarm: %s\nThis call was not run; make it again if you need it.", warning)
			}
			return nil
		},
	}
}
