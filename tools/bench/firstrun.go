package main

import (
	"errors"
	"time"
)

// benchFirstRun times what a new user runs before there is a swarm, each time on a new machine.
func benchFirstRun(b *bench) error {
	for _, line := range []string{"swarm --version", "swarm init --agent cat", "swarm demo", "swarm demo --plan"} {
		var samples []time.Duration
		for range 3 {
			err := b.inBed(func(b *bench) error {
				err := errors.Join(b.Write("go.mod", "module example\n"), b.Init())
				took, failed := timed(1, b.line(line).Run)
				samples = append(samples, took)
				return errors.Join(err, failed)
			})
			if err != nil {
				return err
			}
		}
		b.report(line, ms(median(samples)), "", true)
	}
	return nil
}
