// Package desk works a role's mailbox for its agent: taking mail, merging it
// and handing work on. It writes only in the role's own checkout and to git,
// so that it works inside a sandbox.
package desk

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"swarmforge/handoff"
	"swarmforge/internal/git"
	"swarmforge/internal/lock"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
)

// Desk is one role's place of work.
type Desk struct {
	Team     *handoff.Team
	Me       *handoff.Member
	Out, Err io.Writer
	Now      func() time.Time
	// Bylined is set if the agent's commits get its byline, which tells them
	// from the person's in the main checkout.
	Bylined bool
	// OwnHooks is the variable that spares git the hooks which add the byline.
	OwnHooks string
	// Rules is the file of the role's rules, if its CLI could not be given them.
	// They are pointed out once for each value of Launch.
	Rules, Launch string

	// Inspect, if set, may refuse a git handoff, or add headers to its mail.
	Inspect func(Inspection) error
	// Expect, if set, is called as soon as a call of Inspect is likely.
	Expect func()
	// Litter, if set, reports whether an untracked path was left by Inspect.
	Litter func(path string) bool
	// Remarks each return lines to show with work that was taken, or "".
	Remarks []func(handoff.Work) string
	// AwaitTurn, if set, keeps other roles from landing on a plan's branch until
	// its result is called. That is nil if the wait was in vain.
	AwaitTurn func(plan string, patience time.Duration) (done func())
	// Answered, if set, is told of each consultation that the role has answered.
	Answered func(question, answer string)

	state  state
	orders handoff.Orders
	// cleanAt is the commit at which this command has seen the checkout clean.
	cleanAt string
	// holds lists commits that this command has seen to be part of HEAD.
	holds []string
}

func (d *Desk) box() handoff.Mailbox { return d.Me.Mailbox }
func (d *Desk) repo() git.Repo       { return d.Me.Repo() }

// inMainCheckout reports whether the person may have edits of their own here.
func (d *Desk) inMainCheckout() bool { return d.Me.InRoot() || d.Me.Dir == d.Team.Project.Root }

// sit runs one command at the desk. Commands of a role take turns, and each
// first completes what a crash left half done.
func (d *Desk) sit(command func() error) error {
	if err := d.box().Make(); err != nil {
		return err
	}
	release, err := lock.Take(lockPath(d.box()))
	if err != nil {
		return err
	}
	// The lock's time tells the daemon that the agent is acting on its mail.
	touch := func() { _ = os.Chtimes(lockPath(d.box()), time.Now(), time.Now()) }
	touch()
	defer touch()
	defer release()

	d.cleanAt, d.holds = "", nil
	if d.orders, err = handoff.ReadOrders(d.Team.Project); err != nil {
		return err
	}
	if err := d.load(); err != nil {
		return err
	}
	if err := d.publish(); err != nil {
		return err
	}
	err = command()
	return errors.Join(err, d.save())
}

// say prints a line for the agent. Whatever others wrote in it stays text.
func (d *Desk) say(format string, args ...any) {
	fmt.Fprintln(d.Out, text.Plain(fmt.Sprintf(format, args...)))
}

// current returns the work in process, which may be none.
func (d *Desk) current() (handoff.Work, error) {
	all, err := d.box().InProcess()
	switch {
	case err != nil || len(all) == 0:
		return handoff.Work{}, err
	case len(all) > 1:
		return handoff.Work{}, refusal.Errorf("AMBIGUOUS_TASK_STATE: %d items are in process; move all but one from %s back to ../new",
			len(all), d.box().Path(handoff.InProcess))
	}
	return all[0], nil
}

// finish completes work, and forgets what was noted about its items.
func (d *Desk) finish(w handoff.Work) (handoff.Work, error) {
	done, err := d.box().Finish(w, d.Now())
	if err == nil {
		for _, it := range w.Items {
			d.state.forget(it)
		}
	}
	return done, err
}
