package cli

import (
	"context"
	"log"
	"strings"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/handoff/ledger"
	"swarmforge/handoff/post"
	"swarmforge/internal/journal"
	"swarmforge/launcher/daemon"
	"swarmforge/tools/memory"
	"swarmforge/tools/memory/course"
	"swarmforge/tools/memory/keeper"
)

func init() {
	daemonParts = append(daemonParts, (*engine).recordMemory, (*engine).keepMemory)
	deskParts = append(deskParts, func(a *app, d *desk.Desk) {
		d.Remarks = append(d.Remarks, func(w handoff.Work) string { return a.notesFor(d.Team, d.Me, w) })
	})
}

// The memory's requests, and what each takes.
const (
	opRemember = "remember" // a memory.Entry
	opShown    = "shown"    // a shown
	opReindex  = "reindex"  // nothing
)

// shown says which entries came with the tasks that a role took.
type shown struct {
	Tasks []string `json:"tasks"`
	IDs   []string `json:"ids"`
}

// recordMemory journals the memory's requests, from where the keeper takes them.
func (e *engine) recordMemory() error {
	book := e.office.Book
	post.Handle(e.office, opRemember, post.Anyone, func(from string, entry memory.Entry) (string, error) {
		if err := entry.Check(); err != nil {
			return "", err
		}
		event := journal.Event{Type: course.Remembered, Role: from}
		if from != handoff.Person {
			if held := e.office.Inbox(from).Holding; held != nil {
				event.Task = held.Task
			}
		}
		book.Add(event.With(entry))
		return "", nil
	})
	post.Handle(e.office, opShown, post.Anyone, func(from string, s shown) (string, error) {
		for _, task := range s.Tasks {
			book.Add(journal.Event{Type: course.Shown, Role: from, Task: task}.With(s.IDs))
		}
		return "", nil
	})
	return nil
}

// keepMemory runs the keeper beside the daemon, or after a command that stands in for it.
func (e *engine) keepMemory() error {
	k := &keeper.Keeper{Team: e.office.Team, Getenv: e.getenv, Now: e.now}
	nudge := k.Nudge
	if e.supervisor == nil {
		due := false
		nudge = func() { due = true }
		e.closers = append(e.closers, func() {
			if !due {
				return
			}
			if err := k.CatchUp(context.Background()); err != nil {
				log.Printf("keep the memory: %v", err)
			}
		})
	} else {
		k.Start(e.poke)
		e.closers = append(e.closers, k.Close)
		e.steps = append(e.steps, func() (time.Duration, error) {
			const key = "memory"
			if err := k.Err(); err != nil {
				e.office.Book.Flag(ledger.Attention{Key: key, Text: "the memory is not being kept: " + err.Error(), Command: "swarm doctor"})
			} else {
				e.office.Book.Clear(key)
			}
			return rescanEvery, nil
		})
	}
	post.Handle(e.office, opReindex, post.Anyone, func(string, struct{}) (string, error) {
		nudge()
		return "", nil
	})
	e.office.Book.Subscribe(func(event journal.Event) {
		if course.Yields(event) {
			nudge()
		}
	})
	return nil
}

// notesFor returns what the memory has to say about work, and reports which
// entries that was. Nothing here is worth failing the command for: the daemon
// tells the person of a store that cannot be read.
func (a *app) notesFor(team *handoff.Team, me *handoff.Member, w handoff.Work) string {
	store, err := memory.Open(team.Project.Root)
	if err != nil {
		_ = me.Mailbox.Tell(opReindex, struct{}{})
		return ""
	}
	defer store.Close()
	a.reindex(store)
	var notes memory.Notes
	if store.Len() > 0 {
		tasks, words, files := subjectOf(me, w)
		if notes = store.Relevant(words, files); notes.IDs != nil {
			_ = me.Mailbox.Tell(opShown, shown{tasks, notes.IDs})
		}
	}
	return strings.TrimSpace(notes.Text + store.Reminder(me.Name))
}

// subjectOf returns what work is about.
func subjectOf(me *handoff.Member, w handoff.Work) (tasks []string, words string, files []string) {
	var said, hashes []string
	for _, it := range w.Items {
		tasks = append(tasks, it.Get(handoff.Task))
		said = append(said, it.Get(handoff.Task), it.Remark())
		hashes = append(hashes, it.List(handoff.Commits)...)
	}
	subjects, changed := memory.ReadCommits(me.Repo(), hashes).Describe(hashes)
	return tasks, strings.Join(append(said, subjects...), "\n"), append(files, changed...)
}

// reindex tells the daemon of a store that the person has edited. If that fails,
// reading it is only slower.
func (a *app) reindex(store *memory.Store) {
	if !store.Stale() {
		return
	}
	switch team, me, err := a.caller(); {
	case err != nil || !daemon.Running(team.Project): // it looks when it starts
	case me != nil:
		_ = me.Mailbox.Tell(opReindex, struct{}{})
	default:
		_ = team.Office().Tell(opReindex, struct{}{})
	}
}
