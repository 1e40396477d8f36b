package main

import (
	"fmt"
	"time"

	"swarmforge/internal/project"
	"swarmforge/launcher/daemon"
)

// benchIdle watches a daemon that has nothing to do. It reads /proc, so it
// needs Linux.
func benchIdle(b *bench) error {
	const period = 20 * time.Second
	for _, n := range []int{4, 64} {
		err := b.inBed(func(b *bench) error {
			if err := b.start(roles(n, "standin"), ""); err != nil {
				return err
			}
			time.Sleep(5 * time.Second) // until the start is over
			pid := daemon.PID(project.Project{Root: b.Project})
			before, err := cpuTime(pid)
			if err != nil {
				return err
			}
			time.Sleep(period)
			after, _ := cpuTime(pid)
			share, memory := 100*float64(after-before)/float64(period), residentMB(pid)
			b.report(fmt.Sprintf("idle daemon of %d roles", n), fmt.Sprintf("%.0f MB, %.2f%% of a core", memory, share), "under 30 MB, 0.2%", memory < 30 && share < 0.2)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
