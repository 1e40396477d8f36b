package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"swarmforge/handoff"
	"swarmforge/tools/tokens/fakelog"
)

const (
	manyRoles   = 64
	manyPending = 10_000
	manyFiles   = 50_000
	rounds      = 13
	// flat is how many times longer a command may take with a hundred times the history.
	flat = 1.5
)

// A size says how large a swarm is. Its agents' logs are in megabytes.
type size struct{ roles, finished, files, logs int }

// The goal compares these two, which differ only in their history.
var young, old = size{manyRoles, 1000, 10, 0}, size{manyRoles, 100_000, 10, 0}

// sizes are toured side by side.
var sizes = []size{{4, 100, 10, 0}, {4, 100, manyFiles, 0}, young, old, {manyRoles, 100_000, 10, 2000}}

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
	conf := roles(s.roles, "cat")
	if s.logs > 0 { // the roles that the tour leaves alone have them
		conf = roles(tourRoles, "cat") + strings.TrimPrefix(roles(s.roles, "claude"), roles(tourRoles, "claude"))
		if err := b.pose("claude"); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(b.startWith(conf, tourSettings, s.files), b.Cmd("close-swarm").Run()); err != nil {
		return nil, err
	}
	if team, err = b.team(); err != nil {
		return nil, err
	}
	start := time.Now().Add(-time.Duration(s.finished) * time.Second)
	err = age(team, start, s.finished)
	for i, m := range team.Members[tourRoles:] {
		each := int64(s.logs) * 1e6 / int64(s.roles-tourRoles)
		_, unwritten := fakelog.Dense.ClaudeFrom(start, filepath.Join(b.Work, "home", ".claude"), []string{m.Dir}, each, uint64(i))
		err = errors.Join(err, unwritten)
	}
	syscall.Sync() // or the first fsync would wait for all of this
	return team, errors.Join(err, b.Cmd("swarm").Run())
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
	if err := swarms[slices.Index(sizes, old)].timeQuickViews(); err != nil {
		return err
	}
	var times string
	for _, s := range swarms {
		err := s.line("close-swarm").Run()
		took, failed := timed(1, s.line("swarm reset --confirm").Run)
		if err = errors.Join(err, failed); err != nil {
			return err
		}
		times += fmt.Sprintf("%9s", ms(took))
	}
	b.report("swarm reset --confirm", times, "", true)
	return nil
}

func (b *bench) printTour(swarms []sized) {
	fmt.Printf("  Roles, finished handoffs, files and megabytes of logs: %v. The goal compares %v with %v.\n", sizes, old, young)
	for i, stop := range tour {
		if stop.untimed {
			continue
		}
		var times string
		for _, s := range swarms {
			times += fmt.Sprintf("%9s", ms(median(s.times[i])))
		}
		ratio := float64(median(swarms[slices.Index(sizes, old)].times[i])) / float64(median(swarms[slices.Index(sizes, young)].times[i]))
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
