package main

import (
	"errors"
	"fmt"
	"time"

	"swarmforge/handoff"
)

const (
	manyRoles   = 64
	manyPending = 10_000
	manyFiles   = 50_000
	rounds      = 13
	// flat is how many times longer a command may take with a hundred times the history.
	flat = 1.5
)

// A size says how large a swarm is.
type size struct{ roles, finished, files int }

// sizes are toured side by side. The last two differ only in their history.
var sizes = []size{{4, 100, 10}, {4, 100, manyFiles}, {manyRoles, 1000, 10}, {manyRoles, 100_000, 10}}

// quick are the views that have a time to keep, with a long history and with much mail pending too.
var quick = []string{"swarm status", "sf-queue"}

// A sized swarm has the times of each stop of the tour.
type sized struct {
	*bench
	team  *handoff.Team
	times [][]time.Duration
}

func benchScale(b *bench) error { return b.tourWith(nil) }

// tourWith adds a swarm of the next size to some, and tours them once it has all.
func (b *bench) tourWith(swarms []sized) error {
	if len(swarms) == len(sizes) {
		return b.tour(swarms)
	}
	return b.inBed(func(b *bench) error {
		team, err := b.grow(sizes[len(swarms)])
		if err != nil {
			return err
		}
		return b.tourWith(append(swarms, sized{b, team, make([][]time.Duration, len(tour))}))
	})
}

func (b *bench) grow(s size) (team *handoff.Team, err error) {
	for i := 0; i < s.files && err == nil; i++ {
		err = b.Write(fmt.Sprintf("pkg%d/file%d.go", i/50, i), fmt.Sprintf("package p\n\nfunc F%d() {}\n", i))
	}
	if err := errors.Join(err, b.start(roles(s.roles, "cat"), tourSettings), b.Cmd("close-swarm").Run()); err != nil {
		return nil, err
	}
	if team, err = b.team(); err != nil {
		return nil, err
	}
	return team, errors.Join(age(team, s.finished), b.Cmd("swarm").Run())
}

func (b *bench) tour(swarms []sized) error {
	time.Sleep(15 * time.Second) // until the daemons have read their histories
	for round := range rounds {
		for i, stop := range tour {
			for _, s := range swarms {
				if stop.whole && round > 0 {
					continue
				}
				took, err := s.visit(s.team, stop, round)
				if err != nil {
					return err
				}
				s.times[i] = append(s.times[i], took)
			}
		}
	}
	b.printTour(swarms)
	return swarms[len(swarms)-1].timeQuickViews()
}

func (b *bench) printTour(swarms []sized) {
	fmt.Printf("  Roles, finished handoffs and files: %v. The goal compares the last two.\n", sizes)
	for i, stop := range tour {
		if stop.untimed {
			continue
		}
		var times string
		for _, s := range swarms {
			times += fmt.Sprintf("%9s", ms(median(s.times[i])))
		}
		ratio := float64(median(swarms[len(swarms)-1].times[i])) / float64(median(swarms[len(swarms)-2].times[i]))
		goal := fmt.Sprintf("at most %g×", flat)
		if stop.whole {
			goal = ""
		}
		b.report(stop.line, fmt.Sprintf("%s %6.2f×", times, ratio), goal, ratio <= flat)
	}
}

func (s sized) timeQuickViews() error {
	check := func(when string, limit time.Duration) error {
		for _, line := range quick {
			took, err := timed(5, s.line(line).Run)
			if err != nil {
				return err
			}
			s.within(line+", "+when, took, limit)
		}
		return nil
	}
	return errors.Join(check("100,000 finished", 50*time.Millisecond), queueMany(s.bench, s.team), check("10,000 pending too", 200*time.Millisecond))
}
