package tmux

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"swarmforge/internal/run"
)

// patience bounds the wait for any answer from tmux. The first answer of a new
// server follows the user's configuration, which may load plugins.
const patience = 20 * time.Second

// ErrGone is wrapped by errors that mean the connection is lost.
var ErrGone = errors.New("tmux does not answer")

// ErrNoTarget is wrapped by errors that mean a pane or session does not exist.
var ErrNoTarget = errors.New("tmux: can't find")

// Control is a control-mode client, which reaches the server some twenty times
// faster than running tmux. It is for one goroutine.
type Control struct {
	client  *run.Process
	in, out *os.File
	replies chan reply
	closed  chan struct{}
	sent    int
	// rawFlag keeps control bytes in a paste, on servers that escape them.
	rawFlag []string
}

type reply struct {
	text   string
	failed bool
}

func (r reply) err() error {
	message := strings.TrimSpace(r.text)
	for _, missing := range []string{"can't find ", "no such "} {
		if what, ok := strings.CutPrefix(message, missing); ok {
			return fmt.Errorf("%w %s", ErrNoTarget, what)
		}
	}
	return errors.New("tmux: " + message)
}

// Connect attaches a control client to a session of its own, which runs
// program. It starts the server if need be, with the user's configuration less
// the options that would end a server nobody is looking at.
func (s Server) Connect(session string, program ...string) (*Control, error) {
	cmd := s.Cmd(append([]string{
		"-C", "start-server",
		";", "set-option", "-s", "exit-unattached", "off",
		";", "set-option", "-g", "destroy-unattached", "off",
		";", "new-session", "-A", "-f", "no-output,ignore-size", "-s", session, "--",
	}, program...)...)
	stdin, in, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	out, stdout, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, in.Close())
	}
	defer stdout.Close()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, os.Stderr
	client, err := cmd.Start()
	if err != nil {
		return nil, errors.Join(err, in.Close(), out.Close())
	}
	c := &Control{client: client, in: in, out: out, replies: make(chan reply, 16), closed: make(chan struct{})}
	go c.read()
	usage, err := c.Run(Command{"list-commands", "-F", "#{command_list_usage}", "paste-buffer"})
	if err != nil {
		c.Close()
		return nil, err
	}
	if flags, _, _ := strings.Cut(usage, "]"); strings.Contains(flags, "S") {
		c.rawFlag = []string{"-S"}
	}
	return c, nil
}

// Close ends the client and leaves the server running.
func (c *Control) Close() {
	close(c.closed)
	_ = c.in.Close()
	c.client.Kill()
	_ = c.out.Close()
}

// Run runs every command, and returns what they print and their errors.
func (c *Control) Run(commands ...Command) (string, error) {
	// One command may bring several replies, so a marker ends the request.
	c.sent++
	marker := fmt.Sprintf("swarm-%d-%d", c.client.PID, c.sent)
	var script strings.Builder
	for _, command := range commands {
		script.WriteString(command.String() + "\n")
	}
	script.WriteString("display-message -p " + marker + "\n")
	_ = c.in.SetWriteDeadline(time.Now().Add(patience))
	if _, err := io.WriteString(c.in, script.String()); err != nil {
		return "", fmt.Errorf("%w: %w", ErrGone, err)
	}
	timeout := time.NewTimer(patience)
	defer timeout.Stop()
	var out []string
	var failures error
	for {
		select {
		case r, ok := <-c.replies:
			switch {
			case !ok:
				return "", ErrGone
			case r.text == marker+"\n":
				return strings.Join(out, ""), failures
			case r.failed:
				failures = errors.Join(failures, r.err())
			default:
				out = append(out, r.text)
			}
		case <-c.client.Done():
			return "", ErrGone
		case <-timeout.C:
			return "", ErrGone
		}
	}
}

// read passes on the replies to our own commands. A reply ends with the guard
// that began it, which a pane's text cannot guess.
func (c *Control) read() {
	defer close(c.replies)
	lines := bufio.NewScanner(c.out)
	lines.Buffer(nil, 4<<20)
	var guard string
	var text []byte // reused, since an idle daemon reads a long listing twice a second
	for lines.Scan() {
		if raw := lines.Bytes(); guard != "" && !bytes.HasSuffix(raw, []byte(guard)) {
			text = append(append(text, raw...), '\n')
			continue
		}
		line := lines.Text()
		switch {
		case guard == "":
			if rest, ok := strings.CutPrefix(line, "%begin "); ok {
				guard = rest
			}
		case line != "%end "+guard && line != "%error "+guard:
			text = append(text, line+"\n"...)
		default:
			if strings.HasSuffix(guard, " 1") { // 0 marks a hook's or the start's command
				select {
				case c.replies <- reply{string(text), line[2] == 'r'}:
				case <-c.closed:
					return
				}
			}
			guard, text = "", text[:0]
		}
	}
}
