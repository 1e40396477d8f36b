// Package demo shows a swarm at work in a scratch repository. The launcher, the
// daemon, tmux, git and the gates are the real ones; only the agents are scripted.
package demo

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"swarmforge/internal/journal"
)

// A Story is a project, what its agents do to it, and what the person asks for.
type Story struct {
	// Summary introduces it.
	Summary string
	// Files holds the folder project, which becomes the repository, and the
	// script work.sh. Each agent runs `sh work.sh ROLE TASK` in its checkout for
	// each task that it is handed, and commits the result with the line printed.
	Files fs.FS
	// Opening are the person's commands once the swarm runs, and Closing those
	// that show the result.
	Opening, Closing [][]string
	// Over recognises the event that ends the story.
	Over func(journal.Event) bool
}

//go:embed leap
var leap embed.FS

// OneTask takes one task round the four-pack.
func OneTask() Story {
	files, _ := fs.Sub(leap, "leap") // embedded, so it is there
	return Story{
		Summary: "One task goes round specifier → coder → refactorer → architect, and lands.",
		Files:   files,
		Opening: [][]string{{"swarm", "send", "specifier", "--task", "leap-year", "Tell whether a year is a leap year"}},
		Closing: [][]string{{"git", "log", "--reverse", "--format=%h %s"}, {"sh", "test.sh"}},
		Over:    func(e journal.Event) bool { return e.Type == journal.Landed },
	}
}

// Run plays a story and tells it to out. However it ends, it leaves no process
// and no file behind.
func Run(ctx context.Context, out io.Writer, story Story) (err error) {
	began := time.Now()
	fmt.Fprintf(out, "%s\nThe agents and the person are scripted: no model is called. The rest is real.\n", story.Summary)
	dir, err := os.MkdirTemp("", "swarm-demo-")
	if err != nil {
		return err
	}
	s := &stage{out: out, began: began}
	defer func() {
		if failure := errors.Join(s.stop(), os.RemoveAll(dir)); failure != nil {
			err = errors.Join(err, fmt.Errorf("clean up %s: %w", dir, failure))
		} else if err == nil {
			fmt.Fprintf(out, "\nDone in %.1f s, and cleaned up. In a project of your own, run `swarm init` and then `swarm`.\n", time.Since(began).Seconds())
		}
	}()

	if err := s.build(dir, story.Files); err != nil {
		return fmt.Errorf("set up the demo: %w", err)
	}
	if err := s.perform(ctx, append([][]string{{"swarm"}}, story.Opening...)...); err != nil {
		return err
	}
	if err := s.narrate(ctx, story.Over); err != nil {
		return err
	}
	return s.perform(ctx, story.Closing...)
}
