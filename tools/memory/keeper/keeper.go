// Package keeper is the daemon's part of the memory, and the only writer of the
// store. Requests go into the journal, and the store follows the journal.
package keeper

import (
	"context"
	"log"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/handoff/post"
	"swarmforge/internal/background"
	"swarmforge/internal/journal"
	"swarmforge/tools/memory"
	"swarmforge/tools/memory/course"
)

// The memory's requests, and what each takes.
const (
	OpRemember = "remember" // a memory.Entry
	opShown    = "shown"    // a shown
	opReindex  = "reindex"  // nothing
)

// shown says which entries came with the tasks that a role took.
type shown struct {
	Tasks []string `json:"tasks"`
	IDs   []string `json:"ids"`
}

const (
	// retryAfter is how long the keeper waits after a failure.
	retryAfter   = time.Minute
	attentionKey = "memory"
)

// Keeper keeps one team's memory.
type Keeper struct {
	office *post.Office
	getenv func(string) string

	due   bool
	retry time.Time // zero unless the last try failed
	job   background.Job[error]
	// stop ends the job and waits for that. It is nil until Step is called.
	stop func()
}

// Open returns the keeper of an office's team. getenv finds the agents' logs.
func Open(office *post.Office, getenv func(string) string) *Keeper {
	k := &Keeper{office: office, getenv: getenv}
	post.Handle(office, OpRemember, post.Anyone, k.remember)
	post.Handle(office, opShown, post.Anyone, func(from string, s shown) (string, error) {
		for _, task := range s.Tasks {
			office.Book.Add(journal.Event{Type: course.Shown, Role: from, Task: task}.With(s.IDs))
		}
		return "", nil
	})
	post.Handle(office, opReindex, post.Anyone, func(string, struct{}) (string, error) {
		k.due = true
		return "", nil
	})
	office.Book.Subscribe(func(e journal.Event) { k.due = k.due || course.Yields(e) })
	return k
}

func (k *Keeper) remember(from string, entry memory.Entry) (string, error) {
	if err := entry.Check(); err != nil {
		return "", err
	}
	e := journal.Event{Type: course.Remembered, Role: from}
	if from != handoff.Person {
		if held := k.office.Inbox(from).Holding; held != nil {
			e.Task = held.Task
		}
	}
	k.office.Book.Add(e.With(entry))
	return "", nil
}

// Step starts catching up with the journal, at first and whenever there is cause.
// The work is done in the background, which calls poke when it is over.
func (k *Keeper) Step(poke func()) {
	now := k.office.Now()
	if err, ok := k.job.Result(); ok {
		k.report(err, now)
	}
	if k.job.Running() || !k.due && k.stop != nil && (k.retry.IsZero() || now.Before(k.retry)) {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	done, work := make(chan struct{}), k.newPass()
	k.due, k.stop = false, func() { cancel(); <-done }
	k.job.Start(func() error {
		defer close(done)
		defer cancel()
		return work.catchUp(ctx)
	}, poke)
}

func (k *Keeper) report(err error, now time.Time) {
	if k.retry = (time.Time{}); err == nil {
		k.office.Book.Clear(attentionKey)
		return
	}
	k.retry = now.Add(retryAfter)
	k.office.Book.Flag(ledger.Attention{Key: attentionKey, Text: "the memory is not being kept: " + err.Error(), Command: "swarm doctor"})
}

// Close stops the work that Step started; the next keeper does what is left. A
// keeper that was never stepped does now what is due.
func (k *Keeper) Close() {
	if k.stop != nil {
		k.stop()
	} else if k.due {
		if err := k.newPass().catchUp(context.Background()); err != nil {
			log.Printf("keep the memory: %v", err)
		}
	}
}

func (k *Keeper) newPass() *pass {
	return &pass{team: k.office.Team, getenv: k.getenv, now: k.office.Now()}
}
