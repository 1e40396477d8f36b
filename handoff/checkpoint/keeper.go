package checkpoint

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/handoff/gates"
	"swarmforge/handoff/ledger"
	"swarmforge/handoff/post"
	"swarmforge/internal/journal"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
)

// OpOverride is the request that takes an Override.
const OpOverride = "override"

// Override is the person's decision to let a task's present faults through.
type Override struct {
	Task   string   `json:"task"`
	Gates  []string `json:"gates"`
	Reason string   `json:"reason"`
}

// keeper is the daemon's side of the checkpoints.
type keeper struct{ *post.Office }

// Serve has an office keep evidence, and answer the person's requests about
// refused work.
func Serve(o *post.Office) {
	k := keeper{o}
	post.Handle(o, opAttempt, post.Anyone, k.record)
	post.Handle(o, OpOverride, post.PersonOnly, k.override)
	post.Intercept(o, post.OpCancel, k.cancel)
	o.Retriers = append(o.Retriers, k.retry)
}

// refused returns the members whose last attempt at a task failed.
func (k keeper) refused(task string) []*handoff.Member {
	return slices.DeleteFunc(slices.Clone(k.Team.Members), func(m *handoff.Member) bool { return !readTally(m).concerns(task) })
}

func (k keeper) override(_ string, o Override) (string, error) {
	refused := k.refused(o.Task)
	if len(refused) == 0 && k.Book.Tasks[o.Task] == nil {
		tasks := k.Book.TaskNames()
		for _, m := range k.Team.Members {
			tasks = append(tasks, readTally(m).Tasks...)
		}
		return "", refusal.Errorf("no open task is named %q%s", o.Task, text.Suggest(o.Task, tasks))
	}
	var known []string
	for _, m := range k.Team.Members {
		known = append(known, gates.Names(m.Gates)...)
	}
	slices.Sort(known)
	for _, gate := range o.Gates {
		if !slices.Contains(known, gate) {
			return "", refusal.Errorf("no gate is named %q%s", gate, text.Suggest(gate, slices.Compact(known)))
		}
	}
	waivers, err := o.waivers(refused)
	if err != nil {
		return "", err
	}
	reason := k.Censor.MaskerOf(o.Reason).Replace(o.Reason)
	for _, waiver := range waivers {
		k.Book.Add(journal.Event{Type: journal.Overridden, From: handoff.Person, Task: o.Task, Kind: waiver, Text: reason})
	}
	names := strings.Join(o.Gates, ", ")
	said := fmt.Sprintf("%s passes %s with the faults that it was refused for, and no others.", o.Task, names)
	for _, m := range refused {
		t := readTally(m)
		if err := k.release(m, t.afresh(), fmt.Sprintf("The person lets %s through %s. Run %s, unless you have since.", o.Task, names, t.again())); err != nil {
			return "", err
		}
		said += " " + m.Name + " is told to hand it on."
	}
	return said, nil
}

// waivers returns those for what members were last refused by the named gates.
func (o Override) waivers(refused []*handoff.Member) ([]string, error) {
	var waivers []string
	for _, gate := range o.Gates {
		before := len(waivers)
		for _, m := range refused {
			switch t := readTally(m); {
			case t.Waivers[gate] != "":
				waivers = append(waivers, t.Waivers[gate])
			case slices.Contains(t.Failed, gate):
				return nil, refusal.Errorf("what %s refused is not on record; override once %s has tried again (if it has stopped, run `%s`)", gate, m.Name, text.Shell("swarm", "retry", o.Task))
			}
		}
		if len(waivers) == before {
			return nil, refusal.Errorf("%s does not stand refused by %s; to allow something beforehand, set it under [gates] in swarmforge.toml", o.Task, gate)
		}
	}
	return waivers, nil
}

func (k keeper) retry(a ledger.Attention) string {
	m, err := k.Team.Member(a.Role)
	if err != nil || a.Key != post.StuckKey(a.Role) {
		return ""
	}
	t := readTally(m)
	if !t.Stopped {
		return ""
	}
	if err := k.release(m, t.afresh(), fmt.Sprintf("The person gives %s fresh attempts. Repair what fails %s, commit, then run %s.", a.Task, strings.Join(t.Failed, ", "), t.again())); err != nil {
		return fmt.Sprintf("%s stays stopped: %v", a.Task, err)
	}
	return fmt.Sprintf("%s has fresh attempts at %s.", m.Name, a.Task)
}

// cancel clears a task's refusals away. One that no handoff has opened is
// known only by those.
func (k keeper) cancel(task string, next func() (string, error)) (string, error) {
	refused := k.refused(task)
	if k.Book.Tasks[task] != nil || len(refused) == 0 {
		said, err := next()
		for _, m := range refused {
			err = errors.Join(err, k.release(m, tally{}, ""))
		}
		return said, err
	}
	k.Book.Add(journal.Event{Type: journal.Cancelled, Task: task})
	m := refused[0]
	said := fmt.Sprintf("Cancelled %s. It was never handed on; %s is told to revert its commits.", task, m.Name)
	return said, k.release(m, tally{}, task+" is cancelled. Revert your commits for it, and hand nothing on.")
}

// release leaves a member with the tally t, and wakes it with words, if any.
func (k keeper) release(m *handoff.Member, t tally, words string) error {
	if err := desk.Lift(m.Mailbox); err != nil {
		return err
	}
	k.Book.Clear(post.StuckKey(m.Name))
	switch err := t.save(m); {
	case err != nil || words == "":
		return err
	case k.Inbox(m.Name).Holding != nil:
		return k.Send(handoff.NewAside(handoff.Person, m.Name, words))
	}
	// After an aside, an agent that holds nothing would be told to end its turn.
	return k.Send(handoff.NewNote(handoff.Person, []string{m.Name}, words).Set(handoff.Priority, handoff.Urgent))
}

// again names the command that makes another attempt.
func (t tally) again() string {
	if t.Command == "" || len(t.Command) > 200 {
		return "your last command again"
	}
	return "`" + t.Command + "` again"
}
