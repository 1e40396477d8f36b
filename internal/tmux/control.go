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
	lines   *bufio.Scanner // of out
	text    []byte         // reused, since an idle daemon keeps reading a long listing
	sent    int
	// rawFlag keeps control bytes in a paste, on servers that escape them.
	rawFlag []string
}

// refusal returns the error for what a command printed as it failed.
func refusal(printed []byte) error {
	message := strings.TrimSpace(string(printed))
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
	c := &Control{client: client, in: in, out: out, lines: bufio.NewScanner(out)}
	c.lines.Buffer(make([]byte, 64<<10), 4<<20)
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
	deadline := time.Now().Add(patience)
	_, _ = c.in.SetWriteDeadline(deadline), c.out.SetReadDeadline(deadline) // pipes have them
	if _, err := io.WriteString(c.in, script.String()); err != nil {
		return "", fmt.Errorf("%w: %w", ErrGone, err)
	}
	var out strings.Builder
	var failures error
	for {
		switch text, failed, ok := c.reply(); {
		case !ok:
			return "", ErrGone
		case failed:
			failures = errors.Join(failures, refusal(text))
		case string(text) == marker+"\n":
			return out.String(), failures
		default:
			out.Write(text)
		}
	}
}

// reply reads the next reply to a command of our own, which is valid until the
// next call. It ends with the guard that began it, which a pane's text cannot guess.
func (c *Control) reply() (text []byte, failed, ok bool) {
	var end, failure string // empty between replies
	for c.lines.Scan() {
		switch line := c.lines.Bytes(); {
		case end == "":
			if guard, ok := bytes.CutPrefix(line, []byte("%begin ")); ok {
				end, failure, c.text = "%end "+string(guard), "%error "+string(guard), c.text[:0]
			}
		case string(line) != end && string(line) != failure:
			c.text = append(append(c.text, line...), '\n')
		case strings.HasSuffix(end, " 1"):
			return c.text, string(line) == failure, true
		default: // 0 marks a hook's command, or the start's
			end = ""
		}
	}
	return nil, false, false
}
