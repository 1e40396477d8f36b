package supervise

import (
	"time"

	"swarmforge/adapters"
	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/handoff/post"
	"swarmforge/internal/journal"
	"swarmforge/internal/tmux"
	"swarmforge/launcher/agent"
)

// States of an agent beside those of package adapters.
const (
	Stopped = "stopped"
	Crashed = "crashed"
)

// Details that go with a state.
const (
	// Launching is the detail of a starting agent until it is seen to run.
	Launching = "launching"
	// Lazy is the detail of a stopped agent that has never been needed.
	Lazy = "starts with its first mail"
)

// watcher supervises one agent.
type watcher struct {
	*Supervisor
	member  *handoff.Member
	spec    *agent.Spec
	adapter *adapters.Adapter

	pane  agent.Pane // zero if it has none
	life  life
	sight sight
	call  call
	// again is how soon this watcher wants its next step.
	again time.Duration
}

func (w *watcher) within(d time.Duration) { w.again = min(w.again, max(d, time.Millisecond)) }

func (w *watcher) step() error {
	began, in := w.now(), w.office.Inbox(w.member.Name)
	if running, err := w.keepAlive(in); !running || err != nil {
		return err
	}
	w.call.update(in, w.sight.state)
	wanted := w.call.reason(in) != ""
	if err := w.look(in, wanted); err != nil || w.life.launching {
		return err
	}

	s := situation{
		now: w.now(), limits: w.member.Limits, inbox: in, sight: w.sight, call: w.call,
		halted: w.halted(), waiting: in.Stuck.Text != "" || w.book.Waits(w.member.Name),
		outdated: w.outdated(in), stale: w.stale(in), submitDelay: w.adapter.SubmitDelay(),
	}
	d := decide(s)
	w.setState(string(w.sight.state), w.sight.detail)
	w.attend(in, d.trouble, d.remedy)
	if d.again > 0 {
		w.within(d.again)
	}
	if d.act == nothing {
		return nil
	}
	// What the person has just typed may not be drawn yet.
	typed, err := tmux.LastTyped(w.tmux, w.pane.Session)
	if err != nil || s.now.Sub(typed) < 3*time.Second || d.why == reminder && s.now.Sub(typed) < s.limits.RemindAfter.Duration {
		return err
	}
	if w.sight.at.Before(began) { // never act on an earlier step's look
		w.sight.due = true
		w.within(0)
		return nil
	}
	switch d.act {
	case wake:
		return w.wake(d.why)
	case submit:
		w.call.submitted(s.now)
		w.within(soon)
		return w.tmux.Paste(w.pane.ID, "\r")
	}
	w.replace(d.act == renew)
	return nil
}

// wake types the wake text. On a screen that is not understood it leaves out
// the CR, which follows once the text is seen to stand alone in the prompt.
func (w *watcher) wake(why string) error {
	keys, submitted := w.adapter.Wake(w.office.Team.Config.WakeText())
	if w.sight.guessed && submitted {
		keys, submitted = keys[:len(keys)-1], false
	}
	if err := w.tmux.Paste(w.pane.ID, keys); err != nil {
		return err
	}
	w.call.placed(w.now(), why, submitted)
	w.sight.limitedUntil = time.Time{}
	w.within(10 * time.Millisecond)
	w.book.Add(journal.Event{Type: journal.Woke, Role: w.member.Name, Kind: why})
	return nil
}

func (w *watcher) halted() bool { return w.book.Orders.Halts(w.member.Name) }

func (w *watcher) pickedUp() {
	w.call = call{}
	w.sight.proved, w.sight.limitedUntil, w.sight.limit = true, time.Time{}, ""
}

// outdated reports whether the agent runs on an older conf or older rules. New
// rules need a new conversation, so they wait for the end of its task.
func (w *watcher) outdated(in post.Inbox) bool {
	return w.pane.Setup != w.spec.Setup || w.pane.Rules != w.spec.Rules && in.Holding == nil
}

// stale reports whether a fresh role's next mail calls for another conversation.
func (w *watcher) stale(in post.Inbox) bool {
	if !w.member.Fresh || in.Holding != nil || in.Next == nil || !ledger.IsWork(in.Next.Kind) {
		return false
	}
	return !w.book.Role(w.member.Name).MayContinue(in.Next.Task)
}

func (w *watcher) setState(state, detail string) {
	if r := w.book.Role(w.member.Name); r.State != state || r.Detail != detail {
		w.book.Add(journal.Event{Type: journal.State, Role: w.member.Name, Kind: state, Text: detail})
	}
}

// AttentionPrefix starts the key of each trouble with an agent.
const AttentionPrefix = "agent/"

func attentionKey(role string) string { return AttentionPrefix + role + "/" }

// attend puts the agent's trouble on the attention list, or takes it off.
func (w *watcher) attend(in post.Inbox, trouble, verb string) {
	a := ledger.Attention{Key: attentionKey(w.member.Name), Role: w.member.Name, Text: trouble, Command: "swarm " + verb + " " + w.member.Name}
	if trouble == "" {
		w.book.Clear(a.Key)
		return
	}
	if in.Holding != nil {
		a.Task = in.Holding.Task
	}
	w.book.Flag(a)
}
