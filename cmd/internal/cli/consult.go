package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"swarmforge/internal/text"
	"swarmforge/tools/memory/keeper"
	"swarmforge/tools/plan/consult"
)

func consultCommand(a *app) *cobra.Command {
	var anew bool
	c := &cobra.Command{
		Use:               "consult ROLE QUESTION",
		Short:             "Put a question to a role, which is started if it is not running",
		Example:           "  swarm consult explorer \"Where are sessions expired?\"",
		GroupID:           working,
		Args:              takes(2, many),
		ValidArgsFunction: a.roles,
		RunE: func(_ *cobra.Command, args []string) error {
			question, err := words(args[1:], "the question")
			if err != nil {
				return err
			}
			team, me, err := a.caller()
			if err != nil {
				return err
			}
			q, err := consult.New(team, me, args[0], question)
			if err != nil {
				return err
			}
			if !anew {
				if answer := keeper.StoredAnswer(team.Project, question); answer != "" {
					fmt.Fprintf(a.out, "STORED ANSWER: %s\nIf that will not do, run this again with --anew.\n", text.Line(answer))
					return nil
				}
			}
			answer, err := q.Ask(a.now())
			if err == nil {
				fmt.Fprintln(a.out, text.Plain(answer))
			}
			return err
		},
	}
	c.Flags().BoolVar(&anew, "anew", false, "ask even if an answer is stored")
	return c
}
