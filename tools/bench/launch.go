package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"time"
)

func benchLaunch(b *bench) error {
	for _, n := range []int{4, 16, 64} {
		var ours, floors []time.Duration
		for range 5 {
			for samples, launch := range map[*[]time.Duration]func(*bench, int) (time.Duration, error){&ours: launchSwarm, &floors: launchBare} {
				err := b.inBed(func(b *bench) error {
					if err := smallProject(b, n); err != nil {
						return err
					}
					took, err := launch(b, n)
					*samples = append(*samples, took)
					return err
				})
				if err != nil {
					return err
				}
			}
		}
		b.nearFloor(fmt.Sprintf("launch of %d roles", n), median(ours), median(floors), 2)
	}
	return nil
}

// smallProject has few files, so that checking them out hides little of our cost.
func smallProject(b *bench, n int) error {
	err := b.Write("swarmforge.conf", roles(n, "cat"))
	for i := range 10 {
		err = errors.Join(err, b.Write(fmt.Sprintf("src/%d.txt", i), "text\n"))
	}
	return errors.Join(err, b.Init())
}

func launchSwarm(b *bench, _ int) (time.Duration, error) { return timed(1, b.direct("swarm").Run) }

func launchBare(b *bench, n int) (time.Duration, error) {
	tmux := b.direct("tmux")
	git := b.direct("git")
	defer func() { _ = b.direct("tmux", "-L", "bare", "kill-server").Run() }()
	return timed(1, func() error {
		for i := range n {
			name := fmt.Sprint("r", i)
			dir := filepath.Join(b.Project, ".worktrees", name)
			add, session := git, tmux
			add.Args = []string{git.Args[0], "worktree", "add", "-q", "-b", name, dir}
			session.Args = []string{tmux.Args[0], "-L", "bare", "new-session", "-d", "-s", name, "-c", dir, "cat", "-"}
			if err := errors.Join(add.Run(), session.Run()); err != nil {
				return err
			}
		}
		return nil
	})
}
