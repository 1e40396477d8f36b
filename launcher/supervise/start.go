package supervise

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"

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

// replace has the agent ended and started again; anew is for another task.
func (w *watcher) replace(anew bool) {
	w.life.due, w.life.anew = w.now(), anew
	w.setState(string(adapters.Starting), Launching)
	w.within(0)
}

// cleared ends whatever is left of the role's last agent, without keeping other
// roles waiting, and reports whether that is done.
func (w *watcher) cleared() bool {
	l := &w.life
	if w.pane.ID == "" && w.book.Role(w.member.Name).Conversation.Under == "" { // it has never run
		return true
	}
	if l.ending == nil {
		l.ending = make(chan struct{})
		go func(roots []int, done chan struct{}) {
			proc.End(proc.Family(roots, agent.Marks(w.spec.Launch.Root, w.member.Name)...), grace)
			close(done)
			w.poke()
		}(livePID(w.pane), l.ending)
	}
	select {
	case <-l.ending:
		l.ending = nil
		return true
	default:
		return false
	}
}

func (w *watcher) start(in post.Inbox) error {
	now := w.now()
	start := w.conversation(in)
	w.sight, w.call = sight{state: adapters.Starting}, call{}
	w.life = life{started: now, alive: now, launching: true, crashes: w.life.crashes}
	w.nextStart = now.Add(w.startGap)
	if in.Holding != nil && in.Stuck.Text == "" && !w.book.Waits(w.member.Name) {
		w.call.owe(now)
	}
	if why := w.call.reason(in); why != "" && !w.halted() && w.adapter.TakesFirstMessage() {
		start.FirstMessage = w.office.Team.Config.WakeText()
		w.call.placed(now, why, true)
	}

	w.setState(string(adapters.Starting), Launching)
	w.book.Clear(attentionKey(w.member.Name))
	started := journal.Event{Type: journal.Started, Role: w.member.Name, ID: start.Conversation, Kind: w.member.Agent}
	w.book.Add(started.With(ledger.Details{Under: w.spec.Rules, Resumed: start.Resume}))
	w.relist()
	cmd, err := w.roster.Command(w.member.Name, start)
	if err == nil {
		err = w.checkFolder()
	}
	if err == nil {
		_, err = w.tmux.Run(w.spec.Spawn(cmd, w.pane.ID, w.sessions[project.Session(w.member.Name)]))
	}
	if err != nil && !errors.Is(err, tmux.ErrGone) {
		w.crashed(text.Line(err.Error()))
		return nil
	}
	return err
}

// checkFolder keeps tmux from starting an agent in the home folder instead.
func (w *watcher) checkFolder() error {
	if _, err := os.Stat(w.member.Dir); err != nil {
		return fmt.Errorf("%s is gone; run `swarm` to restore it", w.member.Dir)
	}
	return nil
}

// conversation picks the conversation to start in: the one that has worked on
// the task at hand, else the last one, else a new one.
func (w *watcher) conversation(in post.Inbox) agent.Start {
	r := w.book.Role(w.member.Name)
	c := r.Conversation
	if w.stale(in) || w.life.anew {
		c = ledger.Conversation{}
		if in.Next != nil && w.book.Tasks[in.Next.Task] != nil {
			c = w.book.Tasks[in.Next.Task].Conversations[w.member.Name]
		}
	}
	start := agent.Start{ID: uuid()}
	switch {
	case c.ID != "" && c.Under == w.spec.Rules && w.adapter.CanResume():
		start.Conversation, start.Resume = c.ID, true
	case w.adapter.PicksID():
		start.Conversation = start.ID
	}
	return start
}

func uuid() string {
	var b [16]byte
	rand.Read(b[:])
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
