package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"swarmforge/handoff/desk"
	"swarmforge/handoff/ledger"
	"swarmforge/handoff/post"
)

func askCommand(a *app) *cobra.Command {
	var q ledger.Question
	c := &cobra.Command{
		Use:     "ask QUESTION",
		Short:   "Put a question to the person, and wait for the answer or go on with a default",
		Example: "  swarm ask \"Should old sessions stay valid?\"\n  swarm ask \"Which port?\" --default 8080",
		GroupID: working,
		Args:    takes(1, many),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if q.Text, err = words(args, "the question"); err != nil {
				return err
			}
			if q.Default != "" {
				if q.Default, err = words([]string{q.Default}, "the default"); err != nil {
					return err
				}
			}
			return a.sendFromDesk(func(d *desk.Desk) error {
				if err := d.Me.Mailbox.Tell(post.OpAsk, q); err != nil {
					return err
				}
				then := "End your turn; the answer will wake you."
				if q.Default != "" {
					then = "Go on with your default; you will be told of an answer."
				}
				fmt.Fprintln(a.out, "ASKED.", then)
				return nil
			})
		},
	}
	c.Flags().StringVar(&q.Default, "default", "", "what you will assume meanwhile; without it, you wait")
	return c
}

func answerCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "answer [NUMBER|ROLE] TEXT",
		Short:             "Answer an agent's question, and wake it",
		Example:           "  swarm answer \"Yes, keep them\"\n  swarm answer 3 \"Use 9090\"",
		GroupID:           steering,
		Args:              takes(1, many),
		ValidArgsFunction: a.roles,
		PreRunE:           a.personOnly,
		RunE: func(_ *cobra.Command, args []string) error {
			if _, err := words(args, "the answer"); err != nil {
				return err
			}
			return a.tell(post.OpAnswer, args)
		},
	}
}
