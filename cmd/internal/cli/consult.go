package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"swarmforge/internal/text"
	"swarmforge/tools/plan/consult"
)

func init() { subcommands = append(subcommands, consultCommand) }

// storedAnswer, if set, returns what a role once answered to much the same
// question, or "". Desk.Answered is told of each new answer.
var storedAnswer func(a *app, role, question string) string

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
			if storedAnswer != nil && !anew {
				if answer := storedAnswer(a, q.Role, question); answer != "" {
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
