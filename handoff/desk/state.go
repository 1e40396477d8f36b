package desk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"slices"

	"swarmforge/handoff"
	"swarmforge/internal/durable"
)

// state is what a role remembers between commands. Saving it is the commit
// point of a handoff: it names the staged mail and the items that mail answers.
type state struct {
	// Staged is mail that must reach the outbox.
	Staged []string `json:"staged,omitempty"`
	// Forwarded names the items in process that were handed on.
	Forwarded []string `json:"forwarded,omitempty"`
	// Sent is the last handoff, unless its task has come back since, to recognise a repeat.
	Sent sent `json:"sent,omitzero"`
	// Returned is the reason of the last rework, likewise.
	Returned string `json:"returned,omitempty"`

	// Mark and Merged bound the role's own commits: those after Mark that did
	// not come with one of Merged.
	Mark   string   `json:"mark,omitempty"`
	Merged []string `json:"merged,omitempty"`

	// Worked holds the last work that was taken, without its bodies, so that a
	// handoff written after finishing still continues its task.
	Worked []map[string]string `json:"worked,omitempty"`
	// Earlier is the same for the work before that.
	Earlier []map[string]string `json:"earlier,omitempty"`
	// Branch is the one that the last task started from.
	Branch string `json:"branch,omitempty"`
	// Thread is the trail of the last note, if no work was taken since.
	Thread string `json:"thread,omitempty"`

	// Undone lists cancelled commits that are known to be reverted in UndoneAt,
	// and so in every commit that has it.
	Undone   []string `json:"undone,omitempty"`
	UndoneAt string   `json:"undone_at,omitempty"`

	// Away is set while the branch is on a detour.
	Away *detour `json:"away,omitempty"`

	// Briefed is the last launch of the agent that was shown its rules.
	Briefed string `json:"briefed,omitempty"`

	// Stuck says why the role cannot go on without the person.
	Stuck Obstacle `json:"stuck,omitzero"`
	// Stopped is an obstacle that outlasts other mail; see Obstruct.
	Stopped Obstacle `json:"stopped,omitzero"`
	// Result is the output of a command that may have outlasted its reader.
	Result string `json:"result,omitempty"`
}

type sent struct {
	Task   string `json:"task"`
	Commit string `json:"commit"`
	To     string `json:"to"`
	Name   string `json:"name"`
}

func statePath(b handoff.Mailbox) string { return b.Path(handoff.Desks, b.Role+".json") }
func lockPath(b handoff.Mailbox) string  { return b.Path(handoff.Desks, b.Role+".lock") }

func readState(b handoff.Mailbox) (state, error) {
	var s state
	if err := durable.ReadJSON(statePath(b), &s); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return s, fmt.Errorf("%w; delete that file, which holds no mail", err)
	}
	return s, nil
}

func (d *Desk) load() (err error) {
	d.state, err = readState(d.box())
	// With no desk, as after SwarmForge, only its mail tells what a role has handed on.
	if _, absent := os.Stat(statePath(d.box())); absent != nil && !d.inMainCheckout() {
		d.state.Mark = d.box().LastHanded()
	}
	return err
}

// save writes the state, unless it is on disk already.
func (d *Desk) save() error {
	if stored, err := readState(d.box()); err == nil && reflect.DeepEqual(stored, d.state) {
		return nil
	}
	return durable.WriteJSON(statePath(d.box()), d.state)
}

// publish sends the staged mail.
func (d *Desk) publish() error {
	if len(d.state.Staged) == 0 {
		return nil
	}
	if err := d.box().Publish(d.state.Staged...); err != nil {
		return err
	}
	d.state.Staged = nil
	return nil
}

func (s *state) forwarded(it handoff.Item) bool { return slices.Contains(s.Forwarded, it.Name()) }

func (s *state) allForwarded(w handoff.Work) bool {
	return len(w.Items) > 0 && !slices.ContainsFunc(w.Items, func(it handoff.Item) bool { return !s.forwarded(it) })
}

func (s *state) forget(it handoff.Item) {
	s.Forwarded = slices.DeleteFunc(s.Forwarded, func(name string) bool { return name == it.Name() })
	s.Stuck = Obstacle{}
	if it.IsWork() && it.Get(handoff.Task) == s.Stopped.Task {
		s.Stopped = Obstacle{}
	}
}

// Open notes where the commits of a new role begin. A role that has a desk
// already is left alone.
func Open(b handoff.Mailbox, head string) error {
	if err := b.Make(); err != nil {
		return err
	}
	if _, err := os.Stat(statePath(b)); err == nil {
		return nil
	}
	return durable.WriteJSON(statePath(b), state{Mark: head})
}
