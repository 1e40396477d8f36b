package demo

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"swarmforge/internal/project"
	"swarmforge/internal/run"
	"swarmforge/internal/text"
)

//go:embed scripted.toml
var adapter []byte

const identity = "[user]\n\tname = Scripted Demo\n\temail = demo@example.com\n[init]\n\tdefaultBranch = main\n"

// patience bounds each command, and the wait for each next event.
const patience = 30 * time.Second

var errInterrupted = errors.New("the demo was interrupted; nothing is left behind")

// stage is a scratch project with a home of its own, which the person's git and
// tmux settings do not reach.
type stage struct {
	out     io.Writer
	began   time.Time
	project project.Project
	swarm   string
	environ []string
}

func (s *stage) build(dir string, files fs.FS) (err error) {
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return err
	}
	if s.swarm, err = run.Self(); err != nil {
		return err
	}
	s.project = project.Project{Root: filepath.Join(dir, "project")}
	bin, adapters := filepath.Join(dir, "bin"), filepath.Join(s.project.Root, "swarmforge", "adapters")
	s.environ = []string{
		"HOME=" + dir, "TMPDIR=" + dir, "TMUX_TMPDIR=" + dir, "PATH=" + bin + ":" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1",
		"SWARMFORGE_TERMINAL=none", "SWARMFORGE_PREVENT_SLEEP=0", envScript + "=" + filepath.Join(dir, "work.sh"),
	}
	return errors.Join(
		os.CopyFS(dir, files),
		os.WriteFile(filepath.Join(dir, ".gitconfig"), []byte(identity), 0o600),
		os.MkdirAll(adapters, 0o700),
		os.WriteFile(filepath.Join(adapters, "scripted.toml"), adapter, 0o600),
		os.Mkdir(bin, 0o700),
		os.Symlink(s.swarm, filepath.Join(bin, "swarm")),
	)
}

// command returns a command of the person's. Its time limit gives it a process
// group of its own, so Ctrl-C does not cut it short halfway.
func (s *stage) command(args ...string) run.Cmd {
	if args[0] == "swarm" {
		args = append([]string{s.swarm}, args[1:]...)
	}
	return run.Cmd{Args: args, Dir: s.project.Root, Environ: s.environ, Timeout: patience}
}

// perform shows commands and runs them.
func (s *stage) perform(ctx context.Context, commands ...[]string) error {
	for _, args := range commands {
		if ctx.Err() != nil {
			return errInterrupted
		}
		fmt.Fprintf(s.out, "\n$ %s\n", text.Shell(args...))
		said, err := s.command(args...).Output()
		for line := range strings.Lines(text.Plain(said)) {
			fmt.Fprint(s.out, "  ", line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *stage) stop() error {
	if s.environ == nil || !s.project.Started() {
		return nil
	}
	return s.command("swarm", "close-swarm").Run()
}
