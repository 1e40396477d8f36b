package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"swarmforge/internal/run"
)

// benchGates times the whole of `swarm done`, of which the gates are a part, on
// commits that add files from Go's packages under net.
func benchGates(b *bench) error {
	goroot, err := run.Cmd{Args: []string{"go", "env", "GOROOT"}}.Output()
	if err != nil {
		return err
	}
	sources, err := filepath.Glob(filepath.Join(strings.TrimSpace(goroot), "src/net/*/*.go"))
	if err != nil {
		return err
	}
	for size, limit := range map[int]time.Duration{500: 150 * time.Millisecond, 50_000: 5 * time.Second} {
		var samples []time.Duration
		for range 5 {
			err := b.inBed(func(b *bench) error {
				took, err := gatedHandoff(b, sources, size)
				samples = append(samples, took)
				return err
			})
			if err != nil {
				return err
			}
		}
		b.within(fmt.Sprintf("swarm done with the built-in gates, %d new lines", size), median(samples), limit)
	}
	return nil
}

// gatedHandoff commits whole files up to size lines, and times their handoff.
func gatedHandoff(b *bench, sources []string, size int) (time.Duration, error) {
	// These files hold test keys and stubs. A warning costs what a refusal does.
	if err := b.start(roles(2, "cat"), "[gates.mode]\nsecrets = 'warn'\nplaceholders = 'warn'\n"); err != nil {
		return 0, err
	}
	const dir = ".worktrees/r1"
	room := size
	for _, name := range sources {
		content, err := os.ReadFile(name)
		if n := strings.Count(string(content), "\n"); err == nil && n <= room {
			room -= n
			err = b.Write(filepath.Join(dir, filepath.Base(filepath.Dir(name)), filepath.Base(name)), string(content))
		}
		if err != nil {
			return 0, err
		}
	}
	if room > size/20 {
		return 0, fmt.Errorf("found only %d of %d lines in Go's sources", size-room, size)
	}
	if err := b.directAs("r1", dir, "sh", "-c", "git add -A && git commit -qm Add").Run(); err != nil {
		return 0, err
	}
	return timed(1, b.directAs("r1", dir, "swarm", "done", "--task", "add").Run)
}
