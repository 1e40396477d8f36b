package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"swarmforge/internal/text"
	"swarmforge/launcher/daemon"
	"swarmforge/tools/memory"
	"swarmforge/tools/memory/keeper"
)

// recallWidth is how much of an entry is shown unless all of it is asked for.
const recallWidth = 400

func recallCommand(a *app) *cobra.Command {
	c := &cobra.Command{
		Use:     "recall WORDS",
		Short:   "Search decisions, lessons, answers and finished tasks",
		Example: "  swarm recall password hashing\n  swarm recall -n 10 --json invoices",
		GroupID: working,
		Args:    takes(1, many),
	}
	n := c.Flags().UintP("count", "n", 3, "show at most this many entries")
	return a.showing(c, func(args []string) (view, error) {
		query, err := words(args, "the search")
		if err != nil {
			return nil, err
		}
		p, err := a.project()
		if err != nil {
			return nil, err
		}
		store, err := memory.Open(p.Root)
		if err != nil {
			return nil, err
		}
		defer store.Close()
		if store.Stale() && daemon.Running(p) { // a stopped one looks when it starts
			a.reindex()
		}
		return append(recalled{}, store.Recall(query, int(min(*n, many)))...), nil
	})
}

func (a *app) reindex() {
	if team, me, err := a.caller(); me != nil {
		keeper.Reindex(me.Mailbox)
	} else if err == nil {
		keeper.Reindex(team.Office())
	}
}

type recalled []memory.Entry

func (r recalled) Print(w io.Writer) error {
	var b strings.Builder
	cut := false
	for _, e := range r {
		line := text.Cut(e.String(), recallWidth)
		cut = cut || line != e.String()
		fmt.Fprintln(&b, line)
	}
	if cut {
		fmt.Fprintln(&b, "--json shows entries whole.")
	} else if len(r) == 0 {
		fmt.Fprintln(&b, "Nothing found.")
	}
	_, err := io.WriteString(w, b.String())
	return err
}
