package tmux

import (
	"net"
	"strings"
	"time"

	"swarmforge/internal/proc"
	"swarmforge/internal/run"
)

// Server is the tmux server on a socket, whether or not it is running.
type Server struct{ Socket string }

// Cmd returns the tmux program, aimed at the server.
func (s Server) Cmd(args ...string) run.Cmd {
	// An empty TMUX lets this work from inside the person's own tmux.
	return run.Cmd{Args: append([]string{"tmux", "-u", "-S", s.Socket}, args...), Env: []string{"TMUX="}}
}

// Running reports whether the server answers.
func (s Server) Running() bool {
	conn, err := net.Dial("unix", s.Socket)
	if err != nil {
		return false
	}
	_ = conn.Close()
	return true
}

// Run runs commands through a tmux process of their own and returns what they
// print. They travel on standard input, which has no length limit and which
// other users cannot list.
func (s Server) Run(commands ...Command) (string, error) {
	var script strings.Builder
	for _, c := range commands {
		script.WriteString(c.String() + "\n")
	}
	cmd := s.Cmd("source-file", "-")
	cmd.Stdin = strings.NewReader(script.String())
	cmd.Timeout = patience
	return cmd.Output()
}

// Runner runs commands: a Server for a few, a Control for many.
type Runner interface {
	Run(commands ...Command) (string, error)
}

// Kill ends the server, if it runs, and returns when it is gone.
func (s Server) Kill() {
	if !s.Running() {
		return
	}
	cmd := s.Cmd("display-message", "-p", "#{pid}", ";", "kill-server")
	cmd.Timeout = patience
	out, _ := cmd.Output() // it may end before it answers
	if pid := number(strings.TrimSpace(out)); pid > 0 {
		proc.End([]int{pid}, time.Second)
	}
}
