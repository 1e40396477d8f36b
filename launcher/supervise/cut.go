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
	// tries counts the interrupts, and last is when the latest was typed.
	tries int
	last  time.Time
}

func (c cut) wanted() bool { return !c.asked.IsZero() }

// over reports whether the turn has ended; a later one is the person's doing. An
// agent that may go on needs no cut once it has run a command, which shows its notes.
func (c cut) over(s sight, in post.Inbox, halted bool, now time.Time) bool {
	return s.state != adapters.Busy && min(now.Sub(s.since), now.Sub(c.asked)) >= settle || !halted && in.Seen.After(c.asked)
}

// Interrupt ends the running turn of a role that has been halted. The agent keeps
// its conversation and its work, and is woken for that once the halt is lifted.
func (s *Supervisor) Interrupt(role string) {
	if w, err := s.watcher(role); err == nil && !w.cut.wanted() {
		w.cut, w.sight.due = cut{asked: s.now()}, true
	}
}

// Alert has a role read its notes before its turn is over. The guard shows them
// at the next tool call. A CLI without it is interrupted and woken, since a wake
// typed into a running turn could answer a dialog.
func (s *Supervisor) Alert(role string) {
	if w, err := s.watcher(role); err == nil && !w.adapter.Launch.Guarded && w.adapter.Interrupt() != "" {
		s.Interrupt(role)
	}
}

// interrupt types the keys that end a turn. With none that are safe, the try only counts.
func (w *watcher) interrupt() error {
	w.cut.tries, w.cut.last = w.cut.tries+1, w.now()
	keys := w.adapter.InterruptOn(w.sight.screen)
	if keys == "" {
		return nil
	}
	switch name := w.member.Name; {
	case !w.halted():
		w.call.owe(w.now())
	case w.talk.Touched && w.office.Inbox(name).Holding == nil: // a wake resumes only mail
		w.remark(cutKey(name), "was stopped with no mail in hand; if you had asked it something, ask again once it may go on")
	}
	return w.tmux.Paste(w.pane.ID, keys)
}

// followHalt drops a cut that is over, and owes a wake to an agent that a halt
// has left resting on its work.
func (w *watcher) followHalt(in post.Inbox) {
	halted := w.halted()
	lifted := w.wasHalted && !halted
	if w.cut.wanted() && (lifted || w.cut.over(w.sight, in, halted, w.now())) {
		w.cut = cut{}
	}
	if lifted && in.Holding != nil && w.sight.state != adapters.Busy && !w.waitsOnPerson(in) {
		w.call.owe(w.now())
	}
	w.wasHalted = halted
}
