package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"swarmforge/internal/run"
)

// direct is Bed.Cmd with nothing in front of the program, for timing it.
func (b *bench) direct(program string, args ...string) run.Cmd {
	for _, v := range b.Environ {
		if path, ok := strings.CutPrefix(v, "PATH="); ok {
			for _, dir := range filepath.SplitList(path) {
				if _, err := os.Stat(filepath.Join(dir, program)); err == nil && !filepath.IsAbs(program) {
					program = filepath.Join(dir, program)
				}
			}
		}
	}
	return run.Cmd{Args: append([]string{program}, args...), Dir: b.Project, Environ: b.Environ}
}

// line is direct for words that need no quotes.
func (b *bench) line(command string) run.Cmd {
	words := strings.Fields(command)
	return b.direct(words[0], words[1:]...)
}

// directAs is direct for a role that works in dir, a path from the project.
func (b *bench) directAs(role, dir, program string, args ...string) run.Cmd {
	cmd := b.direct(program, args...)
	cmd.Dir, cmd.Env = filepath.Join(b.Project, dir), []string{"SWARMFORGE_ROLE=" + role}
	return cmd
}

// start makes the project a repository with this conf and these settings, and
// starts its swarm.
func (b *bench) start(conf, settings string) error { return b.startWith(conf, settings, 0) }

// startWith is start for a repository that has so many more files.
func (b *bench) startWith(conf, settings string, files int) error {
	if err := errors.Join(b.Write("swarmforge.conf", conf), b.Write("swarmforge.toml", settings), b.Init(), b.addFiles(files)); err != nil {
		return err
	}
	return b.Cmd("swarm").Run()
}

// addFiles commits n files, far sooner than git add would.
func (b *bench) addFiles(n int) error {
	if n == 0 {
		return nil
	}
	var stream strings.Builder
	stream.WriteString("commit refs/heads/files\ncommitter Test <test@example.com> 0 +0000\ndata 5\nFiles\nfrom refs/heads/main\n")
	for i := range n {
		fmt.Fprintf(&stream, "M 644 inline pkg%d/file%d.go\ndata <<END\npackage p\n\nfunc F%[2]d() {}\nEND\n", i/50, i)
	}
	load := b.Cmd("git", "fast-import", "--quiet")
	load.Stdin = strings.NewReader(stream.String())
	return errors.Join(load.Run(), b.Cmd("git", "merge", "--quiet", "files").Run())
}

// roles returns a conf of n roles, r1 to rN, each with a worktree of its name.
func roles(n int, agent string) string {
	var conf strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&conf, "window r%d %s r%d\n", i, agent, i)
	}
	return conf.String()
}
