package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"swarmforge/internal/git"
	"swarmforge/internal/text"
	"swarmforge/tools/plan"
	"swarmforge/tools/plan/claim"
	"swarmforge/tools/plan/conduct"
)

func reserveCommand(a *app) *cobra.Command {
	var w conduct.Wish
	c := a.showing(&cobra.Command{
		Use:     "reserve [RULE...]",
		Short:   "Keep other work away from files, named in gitignore syntax; without any, list what is reserved",
		Example: "  swarm reserve go.mod 'db/*.sql'\n  swarm reserve --shared --for 2h /api/",
		GroupID: working,
	}, func([]string) (view, error) {
		p, err := a.project()
		if err != nil {
			return nil, err
		}
		reserved, err := plan.Reservations(p, a.now())
		return append(reservations{}, reserved...), err
	})
	list := c.RunE
	c.RunE = func(c *cobra.Command, args []string) error {
		if w.Rules = args; len(args) == 0 {
			return list(c, args)
		}
		w.Sites = claim.Survey(git.Repo{Dir: a.dir}, "HEAD", args)
		return a.tell(conduct.OpReserve, w)
	}
	c.Flags().BoolVar(&w.Shared, "shared", false, "let others hold them shared too")
	c.Flags().DurationVar(&w.Term, "for", conduct.DefaultTerm, "how long; reserve again to renew")
	return c
}

// reservedBy returns the rules that a plan's task has reserved for itself alone.
func (a *app) reservedBy(task string) (rules []string, err error) {
	p, err := a.project()
	if err != nil {
		return nil, err
	}
	reserved, err := plan.Reservations(p, a.now())
	for _, r := range reserved {
		if r.Holder == task && !r.Shared {
			rules = append(rules, r.Rule)
		}
	}
	return rules, err
}

type reservations []plan.Reservation

func (all reservations) Print(w io.Writer) error {
	if len(all) == 0 {
		fmt.Fprintln(w, "Nothing is reserved, beyond the files of a plan's running tasks.")
	}
	for _, r := range all {
		kind := "exclusive"
		if r.Shared {
			kind = "shared"
		}
		fmt.Fprintf(w, "%s: %s, %s until %s\n", text.Line(r.Rule), r.Holder, kind, r.Expires.Local().Format(time.TimeOnly))
	}
	return nil
}

func releaseCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "release [RULE...]",
		Short:   "Give up reservations; without any named, all of yours",
		Example: "  swarm release go.mod",
		GroupID: working,
		RunE: func(_ *cobra.Command, args []string) error {
			return a.tell(conduct.OpRelease, conduct.Wish{Rules: args})
		},
	}
}
