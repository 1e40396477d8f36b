package tmux

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// Pane is one pane as the server last described it.
type Pane struct {
	ID, Session string
	TTY         string
	PID         int
	Dead        bool
	// Status is a dead pane's exit status; 128 and more for a signal. It is -1
	// while the server has not collected it.
	Status   int
	Activity time.Time // of its window, to the second
	// Options holds the values of the user options that were asked for.
	Options []string
}

// Panes lists every pane, with the values of some user options. The values
// must not hold tabs or line breaks.
func Panes(r Runner, options ...string) ([]Pane, error) {
	out, err := r.Run(ListPanes(options...))
	return ParsePanes(out, len(options)), err
}

// ListPanes is the command behind Panes.
func ListPanes(options ...string) Command {
	format := "#{pane_id}\t#{session_name}\t#{pane_pid}\t#{pane_dead}\t#{pane_dead_status}\t#{pane_dead_signal}\t#{window_activity}\t#{pane_tty}"
	for _, o := range options {
		format += "\t#{" + o + "}"
	}
	return Command{"list-panes", "-a", "-F", format}
}

// ParsePanes reads what ListPanes printed for so many options.
func ParsePanes(out string, options int) []Pane {
	var panes []Pane
	for line := range strings.Lines(out) {
		f := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if len(f) != 8+options {
			continue
		}
		p := Pane{ID: f[0], Session: f[1], PID: number(f[2]), Dead: f[3] == "1", Status: -1, TTY: f[7], Options: f[8:]}
		p.Activity = time.Unix(int64(number(f[6])), 0)
		switch {
		case f[4] != "":
			p.Status = number(f[4])
		case f[5] != "":
			p.Status = 128 + number(f[5])
		}
		panes = append(panes, p)
	}
	return panes
}

// Screen is what a pane shows, with its colours as escape sequences.
type Screen struct {
	Text, Title                     string
	CursorX, CursorY, Width, Height int
}

// Capture reads a pane's screen. Copy mode does not affect it.
func Capture(r Runner, pane string) (Screen, error) {
	out, err := r.Run(
		Command{"display-message", "-p", "-t", pane, "#{cursor_x} #{cursor_y} #{pane_width} #{pane_height} #{pane_title}"},
		Command{"capture-pane", "-p", "-e", "-t", pane},
	)
	head, text, _ := strings.Cut(out, "\n")
	f := append(strings.SplitN(head, " ", 5), make([]string, 4)...)
	return Screen{Text: text, Title: f[4], CursorX: number(f[0]), CursorY: number(f[1]), Width: number(f[2]), Height: number(f[3])}, err
}

// LastOutput returns the last n lines with text in them that a pane printed.
func LastOutput(r Runner, pane string, n int) (string, error) {
	out, err := r.Run(Command{"capture-pane", "-p", "-J", "-S", "-100", "-t", pane})
	var lines []string
	for line := range strings.Lines(out) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "Pane is dead") {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines[max(len(lines)-n, 0):], "\n"), err
}

// LastTyped returns when a person attached to the session last pressed a key,
// or the zero time if nobody has since attaching.
func LastTyped(r Runner, session string) (time.Time, error) {
	out, err := r.Run(Command{"list-clients", "-t", Exact(session), "-F", "#{client_control_mode} #{client_created} #{client_activity}"})
	var last time.Time
	for line := range strings.Lines(out) {
		if f := strings.Fields(line); len(f) == 3 && f[0] == "0" && f[1] != f[2] {
			if t := time.Unix(int64(number(f[2])), 0); t.After(last) {
				last = t
			}
		}
	}
	return last, err
}

// Paste writes raw bytes to a pane's program. Unlike send-keys, it works in
// copy mode and never blocks.
func (c *Control) Paste(pane, data string) error {
	paste := Command(slices.Concat([]string{"paste-buffer", "-r", "-b", "swarm", "-t", pane}, c.rawFlag))
	_, err := c.Run(
		Command{"set-buffer", "-b", "swarm", "--", data},
		// Pasting into a dead pane crashes tmux 3.3a. Only a check inside the
		// server leaves no gap.
		Command{"if-shell", "-F", "-t", pane, "#{pane_dead}", "", paste.String()},
		Command{"delete-buffer", "-b", "swarm"},
	)
	return err
}

func number(s string) int {
	n, _ := strconv.Atoi(s)
	return n
}
