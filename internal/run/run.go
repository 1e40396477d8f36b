// Package run starts other programs. It is the only user of os/exec, so that
// errors, time limits and process groups are handled in one way.
package run

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// ErrTimeout is wrapped by the error of a command that outlasted its Timeout.
var ErrTimeout = errors.New("time limit reached")

// Cmd describes one run of a program. No shell is involved.
type Cmd struct {
	Args []string
	Dir  string

	// Environ is the base environment; nil means this process's own.
	Environ []string
	// Env is added to the base, and wins over it.
	Env []string

	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// Timeout, if set, ends the program and its process group.
	Timeout time.Duration
}

// Error is a program's failure to start or to succeed.
type Error struct {
	Program string
	Code    int // exit status, or -1 if there is none
	Stderr  string
	Err     error
}

func (e *Error) Error() string {
	if e.Stderr != "" && e.Code > 0 {
		return e.Program + ": " + e.Stderr
	}
	return fmt.Sprintf("%s: %v", e.Program, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// ExitCode returns the exit status behind err: 0 for nil, -1 if there is none.
func ExitCode(err error) int {
	if err == nil {
		return 0
	}
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return -1
}

// Run runs the program to its end. Unless Stderr is set, the error carries it.
func (c Cmd) Run() error {
	ctx := context.Background()
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.Timeout)
		defer cancel()
	}
	cmd := c.command(ctx)
	var stderr bytes.Buffer
	if c.Stderr == nil {
		cmd.Stderr = &stderr
	}
	if c.Timeout > 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	}
	err := cmd.Run()
	if err != nil && ctx.Err() != nil {
		err = ErrTimeout
	}
	return c.failure(err, stderr.String())
}

// Output runs the program and returns its standard output, even if it fails.
func (c Cmd) Output() (string, error) {
	var out strings.Builder
	c.Stdout = &out
	err := c.Run()
	return out.String(), err
}

// Process is a program that was started and not waited for.
type Process struct {
	PID  int
	proc *os.Process
	done chan struct{}
	err  error
}

// Start starts the program in a session of its own, so that it outlives this
// process and its terminal. Streams must be files for that to hold.
func (c Cmd) Start() (*Process, error) {
	cmd := c.command(context.Background())
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return nil, c.failure(err, "")
	}
	p := &Process{PID: cmd.Process.Pid, proc: cmd.Process, done: make(chan struct{})}
	go func() {
		p.err = c.failure(cmd.Wait(), "")
		close(p.done)
	}()
	return p, nil
}

// Done is closed when the process has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait blocks until the process has ended and returns how it did.
func (p *Process) Wait() error {
	<-p.done
	return p.err
}

// Kill ends the process and waits for it. It is harmless after the end.
func (p *Process) Kill() {
	_ = p.proc.Kill() // fails only if it has ended already
	<-p.done
}

// Replace turns this process into the program. It returns only on failure.
func (c Cmd) Replace() error {
	cmd := c.command(context.Background())
	if cmd.Err != nil {
		return c.failure(cmd.Err, "")
	}
	if c.Dir != "" {
		if err := os.Chdir(c.Dir); err != nil {
			return err
		}
	}
	return c.failure(syscall.Exec(cmd.Path, cmd.Args, cmd.Environ()), "")
}

// LookPath finds a program on this process's PATH.
func LookPath(name string) (string, error) { return exec.LookPath(name) }

// OnPath reports whether LookPath finds a program.
func OnPath(name string) bool {
	_, err := LookPath(name)
	return err == nil
}

func (c Cmd) command(ctx context.Context) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	cmd.Dir, cmd.Env = c.Dir, c.Environ
	cmd.Env = append(cmd.Environ(), c.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Stdin, c.Stdout, c.Stderr
	// A background child that keeps the pipes open must not hang the caller.
	cmd.WaitDelay = 2 * time.Second
	return cmd
}

func (c Cmd) failure(err error, stderr string) error {
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	e := &Error{Program: filepath.Base(c.Args[0]), Code: -1, Stderr: strings.TrimSpace(stderr), Err: err}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		e.Code = exit.ExitCode()
	}
	return e
}
