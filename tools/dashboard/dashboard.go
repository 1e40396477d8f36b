// Package dashboard shows a swarm live in a terminal, and lets the person steer
// it from there.
package dashboard

import (
	"context"
	"errors"
	"io"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"swarmforge/handoff"
)

// Steering carries out the person's decisions as the commands do. Each method
// returns what the command would print.
type Steering interface {
	Request(op string, args any) (string, error)
	Send(role, note string) (string, error)
	Restart(role string) (string, error)
}

// Options are the circumstances of a dashboard.
type Options struct {
	In       io.Reader
	Out      io.Writer
	Getenv   func(string) string
	Now      func() time.Time
	Steering Steering
	// Inside is set within the swarm's own tmux.
	Inside bool
	// Popup ends the dashboard when the person goes to a role, which it would cover.
	Popup bool
}

// Run shows the dashboard until the person quits.
func Run(team *handoff.Team, o Options) error {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	feed, err := newFeed(team, o.Now)
	if err != nil {
		return err
	}
	options := []tea.ProgramOption{tea.WithInput(o.In), tea.WithOutput(o.Out), tea.WithFPS(30)}
	if o.Getenv("NO_COLOR") != "" { // Bubble Tea heeds only values that spell true
		options = append(options, tea.WithColorProfile(colorprofile.ASCII))
	}
	camera, meter := newCamera(team.Project), newMeter(o.Getenv)
	program := tea.NewProgram(newModel(feed.snapshot(), o, camera.aim), options...)
	go camera.run(ctx, program.Send)
	go meter.run(ctx, team, program.Send)
	go feed.run(ctx, func(s *snapshot) {
		meter.nudge(s.team)
		program.Send(s)
	})
	if _, err := program.Run(); !errors.Is(err, tea.ErrInterrupted) {
		return err
	}
	return nil
}

// offer puts v in a channel of capacity one, in place of what waits there. It
// is for a channel's only sender.
func offer[T any](c chan T, v T) {
	select {
	case <-c:
	default:
	}
	c <- v
}
