package cli

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"swarmforge/handoff/ledger"
	"swarmforge/handoff/post"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
	"swarmforge/tools/status"
)

func approveCommand(a *app) *cobra.Command {
	var yes bool
	c := &cobra.Command{
		Use:               "approve TASK",
		Short:             "Show what a held task changes, and let it go on",
		Example:           "  swarm approve login-form",
		GroupID:           steering,
		Args:              takes(1, 1),
		ValidArgsFunction: a.tasks,
		PreRunE:           a.personOnly,
		RunE: func(_ *cobra.Command, args []string) error {
			p, err := a.caughtUp()
			if err != nil {
				return err
			}
			l, err := ledger.Read(p)
			if err != nil {
				return err
			}
			subject, err := status.ForApproval(p, l, args[0])
			if err != nil {
				return err
			}
			fmt.Fprint(a.out, text.Plain(subject.Text))
			if subject.Text != "" && !yes && a.interactive() && !a.confirm("Approve "+args[0]+"?") {
				return refusal.Errorf("not approved; to send it back, run `swarm reject %s REASON`", text.Shell(args[0]))
			}
			return a.tell(post.OpApprove, post.Verdict{Task: args[0], Commit: subject.Commit})
		},
	}
	c.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask after showing the changes")
	return c
}

func rejectCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "reject TASK REASON",
		Short:             "Return a held task to the role that sent it",
		Example:           "  swarm reject login-form \"Cover the locked account too\"",
		GroupID:           steering,
		Args:              takes(2, many),
		ValidArgsFunction: a.tasks,
		PreRunE:           a.personOnly,
		RunE: func(_ *cobra.Command, args []string) error {
			reason, err := words(args[1:], "the reason")
			if err != nil {
				return err
			}
			return a.tell(post.OpReject, post.Verdict{Task: args[0], Reason: reason})
		},
	}
}

// confirm asks the person at the terminal; anything but yes is no.
func (a *app) confirm(question string) bool {
	fmt.Fprintf(a.out, "%s [y/N] ", text.Line(question))
	answer, _ := bufio.NewReader(a.in).ReadString('\n')
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
