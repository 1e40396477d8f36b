package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"swarmforge/internal/project"
	"swarmforge/internal/refusal"
	"swarmforge/tools/memory"
	"swarmforge/tools/memory/keeper"
)

// storePatience is how long remember waits to see its entry in the store.
const storePatience = 10 * time.Second

func rememberCommand(a *app) *cobra.Command {
	var files []string
	var decision bool
	c := &cobra.Command{
		Use:     "remember TEXT",
		Short:   "Keep a lesson or a decision for all roles",
		Example: "  swarm remember \"Freeze the clock in billing tests\"\n  swarm remember --decision --file billing \"Amounts are whole cents\"",
		GroupID: working,
		Args:    takes(1, many),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			e := memory.Entry{Kind: memory.Lesson}
			if decision {
				e.Kind = memory.Decision
			}
			if e.Text, err = words(args, "the entry"); err != nil {
				return err
			}
			for _, file := range files {
				e.Files = append(e.Files, a.fromTop(file))
			}
			return a.remember(e)
		},
	}
	c.Flags().BoolVar(&decision, "decision", false, "it is decided, so outcomes do not change its rank")
	c.Flags().StringArrayVar(&files, "file", nil, "a file or folder that it is about")
	return c
}

func (a *app) remember(e memory.Entry) error {
	p, err := a.project()
	if err != nil {
		return err
	}
	if err := e.Check(); err != nil {
		return refusal.Errorf("%w", err)
	}
	// The daemon looks too, but by then the secret would be in the journal.
	secrets, err := keeper.FindSecrets(e.Words())
	if err != nil {
		return fmt.Errorf("remember: %w", err)
	}
	if rule := secrets[e.Words()]; rule != "" {
		return refusal.Errorf("remember: the text holds a secret (%s); say where it is kept instead", rule)
	}
	if _, err := a.request(keeper.OpRemember, e); err != nil {
		return err
	}
	if err := awaitEntry(p, e.Key()); err != nil {
		return err
	}
	fmt.Fprintln(a.out, "REMEMBERED")
	return nil
}

func awaitEntry(p project.Project, id string) error {
	arrived, err := memory.Arrival(p.Root, id)
	if err != nil {
		return err
	}
	for start := time.Now(); time.Since(start) < storePatience; time.Sleep(time.Millisecond + time.Since(start)/10) {
		if arrived() {
			return nil
		}
	}
	return fmt.Errorf("remember: the entry is queued, but not stored after %v; see `swarm status`", storePatience)
}
