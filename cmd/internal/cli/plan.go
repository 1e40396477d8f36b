package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"swarmforge/constitution"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/git"
	"swarmforge/internal/project"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
	"swarmforge/launcher/supervise"
	"swarmforge/tools/memory/keeper"
	"swarmforge/tools/plan"
	"swarmforge/tools/plan/claim"
	"swarmforge/tools/plan/conduct"
)

func conductPlans(e *engine) error {
	c, err := conduct.Open(e.office)
	if err != nil {
		return err
	}
	c.Dead = supervise.Down
	c.Lessons = keeper.NewLookback(e.office).Lessons
	e.steps = append(e.steps, c.Step)
	return nil
}

func planCommand(a *app) *cobra.Command {
	c := &cobra.Command{
		Use:         "plan",
		Short:       "Split a goal into briefs, and run them in parallel onto one branch",
		Example:     "  swarm plan draft \"Users can log in\" > login.toml\n  swarm plan start login.toml\n  swarm plan show",
		GroupID:     planning,
		Annotations: agentsToo,
		Args:        takes(0, 0),
		RunE:        func(c *cobra.Command, _ []string) error { return c.Help() },
	}
	for _, build := range []command{
		planDraftCommand, planCheckCommand, planStartCommand, planShowCommand,
		planReviewCommand, planAddCommand, planDropCommand, planFinishCommand,
	} {
		c.AddCommand(build(a))
	}
	return c
}

func planCheckCommand(a *app) *cobra.Command {
	return a.showing(&cobra.Command{
		Use:     "check FILE",
		Short:   "Find what is wrong with a plan, and which of its tasks must take turns",
		Example: "  swarm plan check login.toml",
		Args:    takes(1, 1),
	}, func(args []string) (view, error) {
		_, review, err := a.readPlan(args[0])
		return review, err
	})
}

func planStartCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "start FILE",
		Short:   "Start a plan, or edit the running one of that name; a FILE of - is standard input",
		Example: "  swarm plan start login.toml",
		Args:    takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			p, review, err := a.readPlan(args[0])
			if err != nil {
				return err
			}
			if err := errors.Join(review.Print(a.out), a.tell(conduct.OpStart, p)); err != nil {
				return err
			}
			home, err := a.project()
			if err == nil {
				a.mentionDaemon(home)
			}
			return err
		},
	}
}

// readPlan reads and checks the plan in a file.
func (a *app) readPlan(path string) (*plan.Plan, plan.Review, error) {
	home, config, err := a.planningConfig()
	if err != nil {
		return nil, plan.Review{}, err
	}
	var src string
	if path == "-" {
		src, err = text.Read(a.in, "the plan", plan.MaxSize)
	} else {
		src, err = text.ReadFile(path, plan.MaxSize)
	}
	if err != nil {
		return nil, plan.Review{}, refusal.Errorf("%w", err)
	}
	p, err := plan.Parse(path, src, config)
	if err != nil {
		return nil, plan.Review{}, err
	}
	return p, p.Review(claim.Survey(git.Repo{Dir: home.Root}, "HEAD", p.Rules())), nil
}

// planningConfig returns the roles that would run a plan: those that the swarm
// started with, or else those of the conf.
func (a *app) planningConfig() (project.Project, *constitution.Config, error) {
	p, err := a.project()
	if err != nil {
		return p, nil, err
	}
	if team, err := a.team(); err == nil && len(team.Config.Roles) > 0 {
		return p, team.Config, nil
	}
	config, err := constitution.Load(p.Root, os.LookupEnv)
	return p, config, err
}

func planShowCommand(a *app) *cobra.Command {
	var full bool
	c := a.showing(&cobra.Command{
		Use:               "show [NAME]",
		Short:             "Print a plan as a Markdown checklist, with attempts and blockers",
		Example:           "  swarm plan show\n  swarm plan show login --briefs",
		Args:              takes(0, 1),
		ValidArgsFunction: a.plans,
	}, func(args []string) (view, error) {
		r, v, err := a.pickPlan(strings.Join(args, ""))
		if err != nil || !full {
			return v, err
		}
		if proposed := r.Proposed(); proposed != nil {
			return briefs{proposed}, nil
		}
		return briefs{&r.Plan}, nil
	})
	c.Flags().BoolVar(&full, "briefs", false, "print each task in full, as last proposed")
	return c
}

type briefs struct{ *plan.Plan }

func (b briefs) Print(w io.Writer) error {
	_, err := fmt.Fprint(w, b.Describe(&plan.Plan{}))
	return err
}

// pickPlan returns the named plan, or for "" the one that is meant.
func (a *app) pickPlan(name string) (*plan.Run, plan.View, error) {
	p, err := a.project()
	if err != nil {
		return nil, plan.View{}, err
	}
	runs, damage := plan.Current(p)
	r, err := plan.Pick(runs, name)
	if err != nil {
		runs, damage = plan.Runs(p)
		r, err = plan.Pick(runs, name)
	}
	if err != nil {
		return nil, plan.View{}, errors.Join(damage, err)
	}
	l, err := ledger.Read(p)
	if err != nil {
		return nil, plan.View{}, err
	}
	reserved, err := plan.Reservations(p, a.now())
	return r, r.View(l, plan.Holds(runs, reserved)), err
}

// plans completes a first argument with the names of the open plans.
func (a *app) plans(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	var names []string
	if p, err := a.project(); err == nil && len(args) == 0 {
		runs, _ := plan.Current(p) // those that can be read will do
		for _, r := range slices.DeleteFunc(runs, func(r *plan.Run) bool { return r.Closed != "" }) {
			names = append(names, r.Plan.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
