package supervise

import (
	"errors"
	"fmt"
	"os"
	"time"
	"uuid"

	"swarmforge/adapters"
	"swarmforge/handoff/ledger"
	"swarmforge/handoff/post"
	"swarmforge/internal/journal"
	"swarmforge/internal/proc"
	"swarmforge/internal/project"
	"swarmforge/internal/text"
	"swarmforge/internal/tmux"
	"swarmforge/launcher/agent"
)

// maxStillborn is how often an agent may die while resuming a conversation
// before the conversation is taken for the cause.
const maxStillborn = 3

// replace has the agent ended and started again.
func (w *watcher) replace() {
	w.life.due = w.now()
	w.setState(string(adapters.Starting), Launching)
	w.within(0)
}

// revive is replace at the person's word, which sets earlier crashes aside.
func (w *watcher) revive() {
	w.life.forgive()
	w.replace()
}

// cleared ends whatever is left of the role's last agent, without keeping other
// roles waiting, and reports whether that is done.
func (w *watcher) cleared() bool {
	l := &w.life
	if l.gone {
		return true
	}
	if l.ending == nil {
		// First, so that a daemon which takes over does not think the agent quit.
		if w.running() && w.book.Commit() != nil {
			return false // the engine reports it
		}
		l.ending = make(chan struct{})
		go func(roots []int, atRest bool, alive time.Time, done chan struct{}) {
			proc.EndFamily(grace, roots, agent.Marks(w.spec.Launch.Root, w.member.Name)...)
			if !atRest {
				suspectLocks(w.spec.Launch, alive)
			}
			close(done)
			w.poke()
			if !atRest {
				breakLocks(w.spec.Launch)
			}
		}(livePID(w.pane), w.running() && w.sight.state == adapters.Idle, l.alive, l.ending)
	}
	select {
	case <-l.ending:
		return true
	default:
		return false
	}
}

// start runs the agent. If work waits, the wake is its first message.
func (w *watcher) start(in post.Inbox) error {
	// The gap runs from the end of a start, or a slow one would use it up.
	defer func() { w.nextStart = w.now().Add(w.startGap) }()
	now, name := w.now(), w.member.Name
	start := w.conversation(in)
	w.sight = sight{state: adapters.Starting, since: now, progressed: now}
	w.call, w.cut, w.turn = call{}, cut{}, turn{woken: now}
	w.life = life{started: now, alive: now, unlisted: true, launching: true, record: w.life.record}
	w.listWithin(0)
	w.setState(string(adapters.Starting), Launching)
	w.book.Clear(w.key)

	if in.Holding != nil && !w.waitsOnPerson(in) {
		w.call.owe(now)
	}
	why := w.call.reason(in)
	if why != "" && !w.halted() {
		start.FirstMessage = w.wakeText()
	}
	cmd, err := w.spawn(start)
	switch {
	case errors.Is(err, tmux.ErrGone), errors.Is(err, tmux.ErrNoTarget):
		w.life.launching = false // no fault of the agent: the next listing starts it
		return w.lost(err)
	case err != nil:
		w.crashed(text.Line(err.Error()))
		return nil
	}
	w.sight.loading = cmd.Resumed
	if old := w.book.Role(name).Conversation; !cmd.Resumed || cmd.Conversation != old.ID {
		w.leave(old)
	}
	if cmd.Prompted && start.FirstMessage != "" {
		w.call.placed(now, why, true)
		w.call.byArgument = true
	}
	started := journal.Event{Type: journal.Started, Role: name, ID: cmd.Conversation, Kind: w.member.Agent}
	w.book.Add(started.With(ledger.Details{Under: w.spec.Rules, Resumed: cmd.Resumed}))
	return nil
}

func (w *watcher) spawn(start agent.Start) (adapters.Command, error) {
	// tmux would start the agent in the home folder instead.
	if _, err := os.Stat(w.member.Dir); err != nil {
		return adapters.Command{}, fmt.Errorf("%s is gone; run `swarm` to restore it", w.member.Dir)
	}
	cmd, err := w.roster.Command(w.member.Name, start)
	if err == nil {
		_, err = w.tmux.Run(w.spec.Spawn(cmd, w.pane.ID, w.listing.Sessions[project.Session(w.member.Name)]))
	}
	return cmd, err
}

// conversation picks the conversation to start in: the one that has worked on
// the task at hand, else the last one, else a new one.
func (w *watcher) conversation(in post.Inbox) agent.Start {
	c := w.book.Role(w.member.Name).Conversation
	if w.stale(in) {
		c = ledger.Conversation{}
		if task := w.book.Tasks[in.Next.Task]; task != nil {
			c = task.Conversations[w.member.Name]
		}
	}
	start := agent.Start{ID: uuid.NewV4().String()}
	switch {
	case c.ID != "" && c.Under == w.spec.Rules && w.adapter.CanResume() && w.life.stillborn <= maxStillborn:
		start.Conversation, start.Resume = c.ID, true
	case w.adapter.PicksID():
		start.Conversation = start.ID
	}
	return start
}
