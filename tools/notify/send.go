package notify

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"swarmforge/handoff/ledger"
	"swarmforge/internal/run"
	"swarmforge/internal/text"
	"swarmforge/internal/tmux"
)

// TimeLimit is how long a program has to pass a notice on.
const TimeLimit = 30 * time.Second

// Sender reaches the person in every way that there is.
type Sender struct {
	Root string
	Tmux tmux.Runner
	// Command is the person's own, or empty.
	Command string
	Limit   time.Duration
}

// Event is what the person's command reads.
type Event struct {
	ledger.Attention
	Project string `json:"project"`
	// Summary speaks for this attention and those in More, which came with it.
	Summary string             `json:"summary"`
	More    []ledger.Attention `json:"more"`
}

// Send gives one notice for all of news. Its error is that of the person's
// command; a machine without a desktop or a terminal is no fault.
func (s Sender) Send(news []ledger.Attention) error {
	e := Event{Attention: news[0], Project: s.Root, Summary: text.Cut(text.Line(news[0].String()), 200), More: news[1:]}
	if len(e.More) > 0 {
		e.Summary += fmt.Sprintf(" (and %d more)", len(e.More))
	}
	s.ring()
	if args := desktop("swarm: "+text.Line(filepath.Base(s.Root)), e.Summary); args != nil {
		if err := (run.Cmd{Args: args, Timeout: s.Limit / 6}).Run(); err != nil {
			log.Printf("show a desktop notification: %v", err)
		}
	}
	if s.Command == "" {
		return nil
	}
	data, err := json.Marshal(e)
	if err != nil {
		return err
	}
	return run.Cmd{Args: []string{"/bin/sh", "-c", s.Command}, Dir: s.Root, Stdin: bytes.NewReader(append(data, '\n')), Timeout: s.Limit}.Run()
}

// ring writes a bell to each attached terminal itself, so that no pane is involved.
func (s Sender) ring() {
	ttys, _ := s.Tmux.Run(tmux.Command{"list-clients", "-F", "#{?client_control_mode,,#{client_tty}}"}) // no server, no terminals
	for path := range strings.FieldsSeq(ttys) {
		if tty, err := os.OpenFile(path, os.O_WRONLY|syscall.O_NOCTTY|syscall.O_NONBLOCK, 0); err == nil {
			_ = tty.SetWriteDeadline(time.Now().Add(time.Second)) // its output may be stopped
			_, _ = tty.WriteString("\a")
			_ = tty.Close()
		}
	}
}

// desktop returns the command that shows a notification here, or nil.
func desktop(title, body string) []string {
	if run.OnPath("osascript") {
		// The words are arguments, and never part of the script.
		return []string{
			"osascript", "-e", "on run argv", "-e", "display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run",
			title, body,
		}
	}
	if run.OnPath("notify-send") {
		// notify-send reads escapes in the body, and the desktop then reads markup.
		body = strings.NewReplacer(`\`, `\\`, "&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(body)
		return []string{"notify-send", "--app-name=swarm", "--", title, body}
	}
	return nil
}
