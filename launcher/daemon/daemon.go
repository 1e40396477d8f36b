// Package daemon runs the one process that writes a swarm's shared state.
//
// The daemon starts a second copy of itself, which waits for the daemon's lock.
// If the daemon dies the kernel frees the lock, and the copy takes over and
// starts a copy of its own.
package daemon

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"swarmforge/internal/lock"
	"swarmforge/internal/proc"
	"swarmforge/internal/project"
	"swarmforge/internal/run"
)

// Command is the subcommand of swarm that calls Run.
const Command = "daemon"

// Files in the daemon's folder.
const (
	pidFile  = "handoffd.pid"
	logFile  = "handoffd.log"
	stopFile = "stop"
	// writerLock is held by the one writer, and aliveLock shared by every copy.
	writerLock = "writer.lock"
	aliveLock  = "alive.lock"
)

func path(p project.Project, name string) string { return p.State("daemon", name) }

// LogPath returns the file to which the daemon writes its errors.
func LogPath(p project.Project) string { return path(p, logFile) }

// Program returns the swarm program that the daemon and the agents run.
func Program(p project.Project) string { return p.State("bin", "swarm") }

// Running reports whether a project's daemon runs.
func Running(p project.Project) bool { return lock.Shared(path(p, aliveLock)) }

// PID returns what the pid file says, or 0. It may be stale.
func PID(p project.Project) int {
	data, _ := os.ReadFile(path(p, pidFile))
	pid, _ := strconv.Atoi(strings.TrimSpace(string(data)))
	return max(pid, 0)
}

// ForgetPID removes the pid file, unless a daemon runs.
func ForgetPID(p project.Project) error {
	_, err := Alone(p, func() error { return os.RemoveAll(path(p, pidFile)) })
	return err
}

// Start starts a daemon, which outlives the caller and its terminal.
func Start(p project.Project) (*run.Process, error) {
	if err := os.MkdirAll(path(p, ""), 0o700); err != nil {
		return nil, err
	}
	if err := os.Remove(path(p, stopFile)); err != nil && !os.IsNotExist(err) {
		return nil, err
	}
	return spawn(p)
}

func spawn(p project.Project) (*run.Process, error) {
	log, err := os.OpenFile(LogPath(p), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	// Without an agent's marks, or it would be ended along with that agent.
	environ := slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, project.EnvRoot+"=") || strings.HasPrefix(v, project.EnvRole+"=")
	})
	return run.Cmd{Args: []string{Program(p), Command, p.Root}, Dir: p.Root, Environ: environ, Stdout: log, Stderr: log}.Start()
}

// Stop ends the daemon and its copy, and returns when they are gone.
func Stop(p project.Project) error {
	if !Running(p) {
		return nil
	}
	if err := os.WriteFile(path(p, stopFile), nil, 0o600); err != nil {
		return err
	}
	start := time.Now()
	for signalled := 0; Running(p); time.Sleep(2 * time.Millisecond) {
		pid, waited := PID(p), time.Since(start)
		if waited > 10*time.Second {
			return fmt.Errorf("the daemon (pid %d) does not stop; see %s", pid, LogPath(p))
		}
		if pid == 0 || !proc.Mentions(pid, "\x00"+Command+"\x00"+p.Root+"\x00") {
			continue
		}
		if waited > 3*time.Second {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		} else if signalled != pid {
			_, signalled = syscall.Kill(pid, syscall.SIGTERM), pid
		}
	}
	return nil
}

// Alone runs f as the one writer, if no daemon runs, and reports whether it did.
func Alone(p project.Project, f func() error) (bool, error) {
	if err := os.MkdirAll(path(p, ""), 0o700); err != nil {
		return false, err
	}
	for !Running(p) {
		if release := lock.Try(path(p, writerLock)); release != nil {
			defer release()
			return true, f()
		}
		time.Sleep(2 * time.Millisecond) // another command is doing the same
	}
	return false, nil
}

func stopped(p project.Project) bool {
	_, stop := os.Stat(path(p, stopFile))
	_, gone := os.Stat(path(p, writerLock))
	return stop == nil || errors.Is(gone, os.ErrNotExist)
}
