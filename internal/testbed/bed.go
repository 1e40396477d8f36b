package testbed

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"swarmforge/internal/project"
	"swarmforge/internal/run"
)

// Patience bounds each wait. It is generous, since tests share the machine.
const Patience = 30 * time.Second

// Bed is a scratch machine.
type Bed struct {
	// Work holds everything, and is $WORK to the programs.
	Work string
	// Project is Work/project, where commands run.
	Project string
	// Environ is the programs' whole environment.
	Environ []string
	sockets string
}

// Open makes a bed in the folder work, which the caller removes after Close.
// Programs in work/bin come first on its PATH.
func Open(work string) (*Bed, error) {
	machine, err := tools()
	if err != nil {
		return nil, err
	}
	bin, _ := Bin()
	if work, err = filepath.EvalSymlinks(work); err != nil {
		return nil, err
	}
	b := &Bed{Work: work, Project: filepath.Join(work, "project")}
	if b.sockets, err = os.MkdirTemp("/tmp", "sw"); err != nil { // a socket's path must be short
		return nil, err
	}
	cache, _ := os.UserCacheDir() // without one, go builds in the scratch home
	b.Environ = []string{
		"WORK=" + work, "HOME=" + filepath.Join(work, "home"), "TMUX_TMPDIR=" + b.sockets,
		"PATH=" + filepath.Join(work, "bin") + ":" + bin + ":" + machine,
		"LANG=C.UTF-8", "TERM=xterm-256color", "SHELL=/bin/sh", "GIT_CONFIG_NOSYSTEM=1",
		"GOCACHE=" + filepath.Join(cache, "go-build"), "GOTOOLCHAIN=local", "GOFLAGS=-buildvcs=false",
	}
	return b, errors.Join(
		os.MkdirAll(b.Project, 0o755),
		b.Write("../home/.gitconfig", "[user]\n\tname = Test\n\temail = test@example.com\n[init]\n\tdefaultBranch = main\n"),
	)
}

// Close stops every swarm that was started in the bed.
func (b *Bed) Close() error {
	var failures error
	bin, _ := Bin()
	_ = filepath.WalkDir(b.Work, func(path string, e fs.DirEntry, err error) error {
		switch {
		case err != nil || !e.IsDir():
		case e.Name() == project.StateName:
			if _, err := os.Stat(filepath.Join(path, "daemon")); err == nil {
				stop := run.Cmd{Args: []string{filepath.Join(bin, "close-swarm"), filepath.Dir(path)}, Environ: b.Environ}
				if err := stop.Run(); err != nil && !strings.Contains(err.Error(), project.ErrNoSwarm.Error()) {
					failures = errors.Join(failures, err)
				}
			}
			return fs.SkipDir
		case e.Name() == ".git", e.Name() == project.WorktreesName:
			return fs.SkipDir
		}
		return nil
	})
	return errors.Join(failures, os.RemoveAll(b.sockets))
}

// Write writes a file, at a path from the project. One that starts with #! can be run.
func (b *Bed) Write(path, content string) error {
	if !filepath.IsAbs(path) {
		path = filepath.Join(b.Project, path)
	}
	mode := fs.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), mode))
}

// Cmd returns a command that the person runs in the project.
func (b *Bed) Cmd(args ...string) run.Cmd {
	// env looks the program up on the bed's PATH, not on this process's.
	return run.Cmd{Args: append([]string{"/usr/bin/env"}, args...), Dir: b.Project, Environ: b.Environ, Timeout: 4 * Patience}
}

// As returns a command that a role runs in its own folder. If its agent is a
// standin, the command has that agent's environment.
func (b *Bed) As(role string, args ...string) (run.Cmd, error) {
	rows, err := project.Project{Root: b.Project}.Roles()
	i := slices.IndexFunc(rows, func(r project.Row) bool { return r.Role == role })
	if i < 0 {
		return run.Cmd{}, errors.Join(err, fmt.Errorf("roles.tsv has no role %s", role))
	}
	const script = `[ ! -f "$WORK/$SWARMFORGE_ROLE.env" ] || . "$WORK/$SWARMFORGE_ROLE.env"; exec "$@"`
	cmd := b.Cmd(append([]string{"sh", "-c", script, "sh"}, args...)...)
	cmd.Dir, cmd.Env = rows[i].Dir, []string{project.EnvRole + "=" + role}
	return cmd, nil
}

// Init makes the project a repository, with one commit of all that is in it.
func (b *Bed) Init() error {
	return b.Cmd("sh", "-c", "git init -q && git add -A && git commit -q --allow-empty -m First").Run()
}

// Await returns once done does not return an error, or with its last error
// after Patience.
func Await(done func() error) error {
	for start := time.Now(); ; time.Sleep(5*time.Millisecond + time.Since(start)/20) {
		if err := done(); err == nil || time.Since(start) > Patience {
			return err
		}
	}
}
