package cli

import (
	"github.com/spf13/cobra"

	"swarmforge/handoff"
	"swarmforge/handoff/desk"
)

// helpers returns SwarmForge's helpers, which are other spellings of next and done.
func helpers() map[string]command {
	all := map[string]command{"swarm_handoff.sh": handoffHelper}
	for _, name := range []string{"merge_and_process", "merge_and_process.sh"} {
		all[name] = mergeHelper(name)
	}
	for ending, asBatch := range map[string]func(*desk.Desk) bool{
		".sh":       func(d *desk.Desk) bool { return d.Me.Batch },
		"_task.sh":  func(*desk.Desk) bool { return false },
		"_batch.sh": func(*desk.Desk) bool { return true },
	} {
		for name, h := range map[string]inboxHelper{
			"ready_for_next":    {"Print the item in process, or take the next without merging it", (*desk.Desk).Ready},
			"done_with_current": {"Complete the item in process, and take the next", (*desk.Desk).Complete},
		} {
			all[name+ending] = h.command(name+ending, asBatch)
		}
	}
	return all
}

type inboxHelper struct {
	short string
	do    func(d *desk.Desk, asBatch bool) error
}

func (h inboxHelper) command(name string, asBatch func(*desk.Desk) bool) command {
	return func(a *app) *cobra.Command {
		return &cobra.Command{
			Use:     name,
			Short:   h.short,
			Example: "  " + name,
			GroupID: working,
			Args:    takes(0, 0),
			RunE: func(*cobra.Command, []string) error {
				return a.atDesk(func(d *desk.Desk) error { return h.do(d, asBatch(d)) })
			},
		}
	}
}

func handoffHelper(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "swarm_handoff.sh DRAFT",
		Short:   "Queue a draft of `key: value` lines, and delete it",
		Long:    "Queue a draft of `key: value` lines, and delete it.\n\n" + handoff.DraftForm,
		Example: "  swarm_handoff.sh tmp/draft.txt",
		GroupID: working,
		Args:    takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.sendFromDesk(func(d *desk.Desk) error { return d.Queue(args[0]) })
		},
	}
}

func mergeHelper(name string) command {
	return func(a *app) *cobra.Command {
		return &cobra.Command{
			Use:     name + " SENDER COMMIT",
			Short:   "Merge a handed commit; repeating it is harmless",
			Example: "  " + name + " coder 3fa9c01d7e",
			GroupID: working,
			Args:    takes(2, 2),
			RunE: func(_ *cobra.Command, args []string) error {
				return a.atDesk(func(d *desk.Desk) error { return d.Merge(args[0], args[1]) })
			},
		}
	}
}
