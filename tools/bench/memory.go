package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"swarmforge/internal/run"
	"swarmforge/tools/memory"
	"swarmforge/tools/memory/measure"
)

// benchMemory times recall, and what the store adds to swarm next for a git
// handoff on which it has something to say.
func benchMemory(b *bench) error {
	corpus, err := measure.ReadCorpus()
	if err != nil {
		return err
	}
	for _, set := range []string{measure.Tuning, measure.HeldOut} {
		q, err := corpus.Quality(filepath.Join(b.Work, set), set)
		if err != nil {
			return err
		}
		b.report(set+" queries with the right entry in the top three", q.TopThree.String(), "at least 80%", q.TopThree.AtLeast(measure.TopThreeGoal))
		b.report(set+" unrelated tasks that are told nothing", q.Silent.String(), "at least 90%", q.Silent.AtLeast(measure.SilentGoal))
	}
	if err := b.holdTask("Close idle connections and return an error when the server shuts down"); err != nil {
		return err
	}
	for _, n := range []int{10_000, 100_000} {
		if _, err := corpus.Fill(b.Project, n); err != nil {
			return err
		}
		recall, err := timed(21, b.direct("swarm", "recall", "stop a web server gracefully").Run)
		if err != nil {
			return err
		}
		gain, err := b.memoryGain()
		if err != nil {
			return err
		}
		b.within(fmt.Sprintf("swarm recall, %d,000 entries", n/1000), recall, 50*time.Millisecond)
		b.within(fmt.Sprintf("what %d,000 entries add to swarm next", n/1000), gain, 10*time.Millisecond)
	}
	return nil
}

// holdTask starts a swarm in which r2 is handed a commit with this note.
func (b *bench) holdTask(note string) error {
	if err := b.start(roles(2, "cat"), ""); err != nil {
		return err
	}
	team, err := b.team()
	if err != nil {
		return err
	}
	const dir = ".worktrees/r1"
	return errors.Join(b.Write(dir+"/net/http/server.go", "package http\n"),
		b.directAs("r1", dir, "git", "add", "-A").Run(),
		b.directAs("r1", dir, "git", "commit", "-qm", "Specify the shutdown").Run(),
		b.directAs("r1", dir, "swarm", "done", "--task", "shutdown", "--note", note).Run(),
		awaitMail(team, "r2"))
}

// memoryGain runs swarm next with the store and without it in turn.
func (b *bench) memoryGain() (time.Duration, error) {
	store, aside := filepath.Join(b.Project, memory.Dir), filepath.Join(b.Work, "aside")
	next := func(wantNotes bool) (time.Duration, error) {
		return timed(1, func() error {
			out, err := b.directAs("r2", ".worktrees/r2", "swarm", "next").Output()
			if err == nil && strings.Contains(out, "NOTES") != wantNotes {
				err = fmt.Errorf("swarm next printed %q", out)
			}
			return err
		})
	}
	gains := make([]time.Duration, 41)
	for i := range gains {
		hidden := os.Rename(store, aside)
		without, err := next(false)
		restored := os.Rename(aside, store)
		with, errWith := next(true)
		if err := errors.Join(hidden, err, restored, errWith); err != nil {
			return 0, err
		}
		gains[i] = with - without
	}
	return median(gains), nil
}

// benchMap maps the source of the Go standard library, and 50,000 small files.
func benchMap(b *bench) error {
	root, err := run.Cmd{Args: []string{"go", "env", "GOROOT"}}.Output()
	if err != nil {
		return err
	}
	if err := os.CopyFS(b.Project, os.DirFS(filepath.Join(strings.TrimSpace(root), "src"))); err != nil {
		return err
	}
	first, again, err := b.timeMap("fmt/new%d.go")
	if err != nil {
		return err
	}
	b.within("swarm map of the Go standard library, at first", first, 30*time.Second)
	b.within("the same after a commit that adds a file", again, 200*time.Millisecond)

	return b.inBed(func(b *bench) error {
		for i := range 50_000 {
			code := fmt.Sprintf("import './f0'\nimport '../p1/f%d'\nexport function f%d() {}\n", i%100, i%1000)
			if err := b.Write(fmt.Sprintf("p%d/f%d.ts", i%500, i/500), code); err != nil {
				return err
			}
		}
		first, again, err := b.timeMap("p1/new%d.ts")
		b.report("swarm map of 50,000 files, at first and after a commit", ms(first)+", "+ms(again), "", true)
		return err
	})
}

// timeMap commits the project and maps it, and then adds files named by a format.
func (b *bench) timeMap(format string) (first, again time.Duration, err error) {
	const quiet = "[gc]\nauto = 0\n[maintenance]\nauto = false\n" // or git packs while the map is timed
	if err := errors.Join(b.Write("../home/.config/git/config", quiet), b.Init()); err != nil {
		return 0, 0, err
	}
	first, err = timed(1, b.direct("swarm", "map").Run)
	samples := make([]time.Duration, 9)
	for i := 0; i < len(samples) && err == nil; i++ {
		file := fmt.Sprintf(format, i)
		if err = errors.Join(b.Write(file, "// New.\n"), b.Cmd("git", "add", file).Run(), b.Cmd("git", "commit", "-qm", "Add").Run()); err == nil {
			samples[i], err = timed(1, b.direct("swarm", "map").Run)
		}
	}
	return first, median(samples), err
}
