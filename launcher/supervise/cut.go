package supervise

import (
	"time"

	"swarmforge/adapters"
	"swarmforge/handoff/post"
)

const (
	// interruptEvery leaves a CLI the time to act on one interrupt before the next.
	interruptEvery = 1500 * time.Millisecond
	// interruptDraftEvery takes its place while the prompt holds a draft, which a
	// busy CLI may clear if it reads two interrupts together.
	interruptDraftEvery = 15 * time.Second
	// maxInterrupts is how many may go unheeded before the person is told so.
	maxInterrupts = 5
)

// cut is the effort to end a running turn. The zero value makes none.
type cut struct {
	asked time.Time
	// alert is set if the agent is only to read its notes, and then to go on.
	alert bool
	// tries counts the interrupts, and last is when the latest was typed.
	tries int
	last  time.Time
}

func (c cut) wanted() bool { return !c.asked.IsZero() }

// over reports whether the turn has ended; a later one is the person's doing.
// Only a prompt shows that: a turn goes on after a dialog, or a start.
func (c cut) over(s sight, now time.Time) bool {
	atPrompt := s.state == adapters.Idle || s.state == adapters.Drafting || s.state == adapters.RateLimited
	return atPrompt && min(now.Sub(s.since), now.Sub(c.asked)) >= settle
}

// Interrupt ends the running turn of a role that has been halted. The agent keeps
// its conversation and its work, and is woken for that once the halt is lifted.
func (s *Supervisor) Interrupt(role string) {
	if w, err := s.watcher(role); err == nil {
		w.cut.asked, w.cut.alert, w.sight.due = s.now(), false, true
	}
}

// Alert has a role read its notes before its turn is over. The guard shows them
// at the next tool call. A CLI without it is interrupted and woken, since a wake
// typed into a running turn could answer a dialog.
func (s *Supervisor) Alert(role string) {
	if w, err := s.watcher(role); err == nil && !w.cut.wanted() && !w.adapter.Launch.Guarded && w.adapter.Interrupt() != "" {
		w.cut, w.sight.due = cut{asked: s.now(), alert: true}, true
	}
}

// interrupt types the keys that end a turn. With none that are safe, the try only counts.
func (w *watcher) interrupt() error {
	// However long the typing takes, the next try keeps its distance.
	defer func() { w.cut.tries, w.cut.last = w.cut.tries+1, w.now() }()
	keys := w.adapter.InterruptOn(w.sight.screen)
	if keys == "" {
		return nil
	}
	switch {
	case w.cut.alert:
		w.call.owe(w.now())
	case w.turn.theirs: // a wake resumes only mail
		w.remark(cutKey(w.member.Name), "was stopped after you typed at it; if you had asked it something, ask again once it may go on")
	}
	return w.tmux.Paste(w.pane.ID, keys)
}

// followHalt drops a cut that is over, and owes a wake to an agent that a halt
// has left resting on its work.
func (w *watcher) followHalt(in post.Inbox) {
	halted := w.halted()
	lifted := w.wasHalted && !halted
	// Any command shows the agent its notes. And no wake would resume a turn during
	// a pause, or one that the person asked for.
	spared := w.cut.alert && (in.Seen.After(w.cut.asked) || halted || w.turn.theirs)
	if lifted || spared || w.cut.over(w.sight, w.now()) {
		w.cut = cut{}
	}
	if lifted && in.Holding != nil && w.sight.state != adapters.Busy && !w.waitsOnPerson(in) {
		w.call.owe(w.now())
	}
	w.wasHalted = halted
}
