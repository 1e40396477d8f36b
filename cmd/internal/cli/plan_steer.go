package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
	"swarmforge/tools/plan/conduct"
)

func planReviewCommand(a *app) *cobra.Command {
	verdicts := []string{conduct.Approved, conduct.NeedsRevision, conduct.Rejected}
	return &cobra.Command{
		Use:               fmt.Sprintf("review NAME %s [REASON]", strings.Join(verdicts, "|")),
		Short:             "Give the critic's verdict on a plan",
		Example:           "  swarm plan review login revise \"hash and form both change auth/user.go\"",
		Args:              takes(2, many),
		ValidArgsFunction: a.plans,
		RunE: func(_ *cobra.Command, args []string) error {
			v := conduct.Review{Plan: strings.ToLower(args[0]), Verdict: strings.ToLower(args[1])}
			if !slices.Contains(verdicts, v.Verdict) {
				return refusal.Errorf("unknown verdict %.40q%s", args[1], text.Suggest(v.Verdict, verdicts))
			}
			var err error
			if v.Reason, err = words(args[2:], "the reason"); err != nil && v.Verdict != conduct.Approved {
				return err
			}
			return a.tell(conduct.OpReview, v)
		},
	}
}

func planAddCommand(a *app) *cobra.Command {
	var add conduct.Addition
	t := &add.Task
	c := &cobra.Command{
		Use:     "add ID CHANGE --files RULES --done-when COMMAND",
		Short:   "Add a task to a running plan; an agent's waits for the person if its command is new",
		Example: "  swarm plan add lockout \"Five failures lock the account\" --files 'auth/lock*' --done-when \"go test ./auth\"",
		Args:    takes(2, many),
		RunE: func(_ *cobra.Command, args []string) error {
			t.ID, t.Change = args[0], strings.Join(args[1:], " ")
			return a.tell(conduct.OpAdd, add)
		},
	}
	c.Flags().StringSliceVar(&t.Files, "files", nil, "what it may change, as gitignore `rules` between commas")
	c.Flags().StringVar(&t.DoneWhen, "done-when", "", "a `command` that exits 0 when it is done")
	c.Flags().StringSliceVar(&t.After, "after", nil, "the `ids` of tasks that must land first")
	c.Flags().IntVar(&t.Phase, "phase", 0, "its phase (default: the present one)")
	c.Flags().StringVar(&t.To, "to", "", "the `role` that starts it")
	c.Flags().StringVar(&t.Context, "context", "", "what its worker cannot find out alone")
	c.Flags().StringVar(&add.Plan, "plan", "", "the plan's `name`, if several are open")
	completeFlag(c, "plan", a.plans)
	completeFlag(c, "to", a.roles)
	return c
}

func planDropCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:               "drop NAME[/ID]",
		Short:             "Give up a plan, keeping its branch, or take one task out of it",
		Example:           "  swarm plan drop login/lockout\n  swarm plan drop login",
		Args:              takes(1, 1),
		ValidArgsFunction: a.plans,
		PreRunE:           a.personOnly,
		RunE:              func(_ *cobra.Command, args []string) error { return a.tell(conduct.OpDrop, strings.ToLower(args[0])) },
	}
}
