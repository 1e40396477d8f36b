package supervise

import (
	"strings"
	"time"

	"swarmforge/internal/journal"
	"swarmforge/internal/proc"
	"swarmforge/internal/text"
	"swarmforge/internal/tmux"
)

// handsOff is how long a pane is left alone after the person typed in it. What
// they typed may not be drawn yet, and tmux tells the time only to the second.
const handsOff = 3 * time.Second

// perform carries out a decision, unless the person is at the keyboard.
func (w *watcher) perform(d decision) error {
	typed, err := tmux.LastTyped(w.tmux, w.pane.Session)
	since := w.now().Sub(typed)
	if err != nil || since < handsOff || d.why == reminder && since < w.member.Limits.RemindAfter.Duration {
		w.again = max(w.again, soon)
		return err
	}
	if d.act != interrupt {
		w.cut = cut{} // the turn that this begins is not the one to end
	}
	switch d.act {
	case wake:
		if d.why == reminder { // it may have given up at one
			go breakLocks(w.spec.Launch)
		}
		return w.wake(d.why)
	case submit:
		return w.submit()
	case interrupt:
		return w.interrupt()
	}
	// The person may have typed and detached since the last listing.
	touched := w.talk.Touched
	if err := w.list(); err != nil || w.talk.Touched != touched {
		w.within(0)
		return err
	}
	w.replace()
	return nil
}

// wake types the wake text. On a screen that is not understood it leaves out
// the CR, which follows once the text is seen to stand alone in the prompt.
func (w *watcher) wake(why string) error {
	keys, submitted := w.adapter.Wake(w.wakeText())
	terminal := proc.TerminalAt(w.pane.TTY)
	if w.sight.guessed {
		keys, submitted = strings.TrimSuffix(keys, "\r"), false
		if terminal.Cooked { // paste brackets would become part of the text
			keys = text.Line(w.wakeText())
		}
	}
	now := w.now()
	w.sight.limit.until = now.Add(w.member.Limits.RateLimitWait.Duration)
	if terminal.Unread && !w.call.last.IsZero() {
		// The program has yet to read the last wake, which this one would double.
		w.call.placed(now, why, !w.call.unsent)
		return nil
	}
	if err := w.tmux.Paste(w.pane.ID, keys); err != nil {
		return err
	}
	w.call.placed(w.now(), why, submitted) // the pause before a CR runs from here
	w.turn = turn{woken: now}
	w.book.Add(journal.Event{Type: journal.Woke, Role: w.member.Name, Kind: why})
	if !submitted {
		w.within(0)
	}
	return nil
}

// submit presses Enter on the wake text. That the text stood alone there also
// proves a learned prompt.
func (w *watcher) submit() error {
	w.call.submitted(w.now())
	w.sight.ours = false
	w.pace = soon
	w.within(soon)
	if err := w.tmux.Paste(w.pane.ID, "\r"); err != nil || !w.sight.guessed {
		return err
	}
	proved := w.sight.prompt
	proved.Sure = proved.Sure || proved.Line != ""
	return w.learn(proved)
}
