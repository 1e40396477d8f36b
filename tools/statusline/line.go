// Package statusline shows the whole swarm in the status line of each role's
// tmux session, and binds keys that move between the roles.
package statusline

import (
	"errors"
	"slices"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/internal/tmux"
	"swarmforge/launcher/daemon"
	"swarmforge/tools/status"
)

const (
	// gather is how long changes are collected, since tmux repaints every
	// attached terminal whenever an option is set.
	gather = 200 * time.Millisecond
	// giveWay is how long after a delivery tmux is left to the wake, and
	// mostDelay how long a stream of deliveries can hold the line back.
	giveWay   = 30 * time.Millisecond
	mostDelay = 2 * time.Second

	never = time.Hour
)

// Line keeps the status line in step with a ledger. It is for one goroutine.
type Line struct {
	team   *handoff.Team
	ledger *ledger.Ledger
	now    func() time.Time

	// changed is when the line first went out of date, or zero.
	changed, delivered time.Time
	// keys is nil until they are bound on the present server.
	keys  keys
	shown []tmux.Command
}

// New returns a Line, which draws nothing until it is told of a connection.
func New(team *handoff.Team, l *ledger.Ledger, now func() time.Time) *Line {
	return &Line{team: team, ledger: l, now: now}
}

// Connected takes note of a new connection, whose server may be new too.
func (l *Line) Connected() { l.keys, l.shown, l.changed = nil, nil, l.now().Add(-gather) }

// Observe takes note of an event that the ledger has seen, and reports whether
// it is the first since the line was drawn, which calls for a Step.
func (l *Line) Observe(e journal.Event) (first bool) {
	if e.Type == journal.Delivered {
		l.delivered = l.now()
	}
	if first = l.changed.IsZero(); first {
		l.changed = l.now()
	}
	return first
}

// Step draws the line if that is due, and returns how long until it may be.
func (l *Line) Step(server tmux.Runner) (time.Duration, error) {
	if l.changed.IsZero() {
		return never, nil
	}
	if wait := delay(l.now(), l.changed, l.delivered); wait > 0 {
		return wait, nil
	}
	l.changed = time.Time{}
	err := l.draw(server)
	if errors.Is(err, tmux.ErrGone) { // the supervisor connects again
		err = nil
	}
	return never, err
}

// delay returns how much longer a change waits to be drawn.
func delay(now, changed, delivered time.Time) time.Duration {
	if now.Sub(changed) >= mostDelay {
		return 0
	}
	return max(changed.Add(gather).Sub(now), delivered.Add(giveWay).Sub(now))
}

func (l *Line) draw(server tmux.Runner) (err error) {
	if p := l.team.Project; l.keys == nil {
		if l.keys, err = bind(server, daemon.Program(p), "watch", "--popup", p.Root); err != nil {
			return err
		}
	}
	roles := status.Roles(l.team, l.ledger)
	wanted := append(neighbours(roles), picture{roles, l.ledger.AttentionList(), l.ledger.Orders.Paused, l.keys}.commands()...)
	news := slices.DeleteFunc(slices.Clone(wanted), func(c tmux.Command) bool {
		return slices.ContainsFunc(l.shown, func(shown tmux.Command) bool { return slices.Equal(c, shown) })
	})
	if len(news) == 0 {
		return nil
	}
	if _, err = server.Run(news...); err == nil {
		l.shown = wanted
	}
	return err
}

func set(option, value string) tmux.Command {
	return tmux.Command{"set-option", "-g", "--", option, value}
}
