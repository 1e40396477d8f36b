package supervise

import (
	"errors"
	"time"

	"swarmforge/adapters"
	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/handoff/post"
	"swarmforge/internal/journal"
	"swarmforge/internal/proc"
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
	// NoOutput ends the detail of a crashed agent whose pane is blank.
	NoOutput = "no output"
)

// watcher supervises one agent.
type watcher struct {
	*Supervisor
	member  *handoff.Member
	spec    *agent.Spec
	adapter *adapters.Adapter
	key     string // of its trouble, on the attention list

	pane  agent.Pane // zero if it has none
	life  life
	sight sight
	call  call
	cut   cut
	talk  talk
	turn  turn
	// spoken is set once spokenFile is written.
	spoken bool
	// wasHalted is whether the role was halted at the last step.
	wasHalted bool
	// again is how soon this watcher wants its next step. pace, if set, is how
	// soon after the last look it wants another.
	again, pace time.Duration
}

func (w *watcher) within(d time.Duration) { w.again = min(w.again, max(d, time.Millisecond)) }

func (w *watcher) step() error {
	in := w.office.Inbox(w.member.Name)
	if in.Next != nil || in.Holding != nil || w.sight.state == adapters.Busy || w.sight.state == adapters.Starting {
		w.listWithin(w.listed.Add(pulse).Sub(w.now()))
	}
	if running, err := w.keepAlive(in); !running || err != nil {
		return err
	}
	w.call.update(in, w.sight.state, w.now())
	looked := w.shouldLook(in)
	if looked {
		w.pace = 0
		if err := w.look(in); err != nil || w.life.launching || w.life.unlisted {
			return err
		}
	}
	w.listen()
	w.followHalt(in)
	d := decide(w.situation(in))
	w.reportState()
	w.attend(in, d.trouble, d.remedy)
	for _, wait := range []time.Duration{d.again, w.pace} {
		if wait > 0 {
			w.within(wait)
		}
	}
	if now := w.now(); w.call.finishing(now) {
		w.within(min(now.Sub(w.call.last)/2, soon))
	}
	switch {
	case d.act == nothing:
		return nil
	case !looked: // never act on an earlier step's look
		w.sight.due = true
		w.within(0)
		return nil
	}
	return w.lost(w.perform(d))
}

func (w *watcher) situation(in post.Inbox) situation {
	s := situation{
		now: w.now(), limits: w.member.Limits, inbox: in, sight: w.sight, call: w.call, cut: w.cut,
		halted: w.halted(), waiting: in.Holding != nil && w.waitsOnPerson(in), outdated: w.outdated(in), stale: w.stale(in),
	}
	if w.sight.ours && !proc.TerminalAt(w.pane.TTY).Cooked {
		s.submitDelay = w.adapter.SubmitDelay()
	}
	return s
}

// lost turns the failure of a command on a pane that was closed meanwhile into
// a new listing.
func (w *watcher) lost(err error) error {
	if errors.Is(err, tmux.ErrNoTarget) {
		w.life.unlisted = true
		w.listWithin(0)
		return nil
	}
	return err
}

func (w *watcher) wakeText() string { return w.office.Team.Config.WakeText() }

func (w *watcher) halted() bool { return w.book.Orders.Halts(w.member.Name) }

func (w *watcher) waitsOnPerson(in post.Inbox) bool {
	return in.Stuck.Text != "" || w.book.Waits(w.member.Name)
}

func (w *watcher) pickedUp() {
	w.call.answered()
	w.sight.limit, w.life.streak, w.life.stillborn = rateLimit{}, 0, 0
}

// outdated reports whether the agent runs on an older conf or older rules. New
// rules need a new conversation, so they wait for the end of its task.
func (w *watcher) outdated(in post.Inbox) bool {
	return w.pane.Setup != w.spec.Setup || w.pane.Rules != w.spec.Rules && in.Holding == nil
}

// stale reports whether the role's next mail calls for another conversation.
func (w *watcher) stale(in post.Inbox) bool {
	if in.Holding != nil || in.Next == nil {
		return false
	}
	return w.renewable(in) || w.member.Fresh && ledger.IsWork(in.Next.Kind) && !w.book.Role(w.member.Name).MayContinue(in.Next.Task)
}

// reportState journals what the screen shows, once that has lasted. A state that
// only passes, such as the draft that a wake makes, is no news.
func (w *watcher) reportState() {
	const lasting = 250 * time.Millisecond
	r, s := w.book.Role(w.member.Name), &w.sight
	left := lasting - s.at.Sub(s.since)
	switch {
	case r.State == string(s.state) && (r.Detail == s.detail || shape(r.Detail) == shape(s.detail)):
	case s.state == adapters.Idle && s.at.Sub(w.call.last) < settle: // a turn is about to begin
		w.pace = pulse
	case left <= 0, r.Detail == Launching, r.State == Stopped, r.State == Crashed:
		w.setState(string(s.state), s.detail)
	case w.pace == 0 || left < w.pace:
		w.pace = left
	}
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
	if trouble == "" {
		w.book.Clear(w.key)
		return
	}
	a := ledger.Attention{Key: w.key, Role: w.member.Name, Text: trouble, Command: "swarm " + verb + " " + w.member.Name}
	if in.Holding != nil {
		a.Task = in.Holding.Task
	}
	w.book.Flag(a)
}
