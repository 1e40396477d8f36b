package dashboard

import (
	"context"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"swarmforge/internal/project"
	"swarmforge/internal/text"
	"swarmforge/internal/tmux"
	"swarmforge/launcher/agent"
)

// A pane is looked at this often: the least while it changes, and ever less
// often while it does not.
const (
	leastLook = 200 * time.Millisecond
	mostLook  = 3 * time.Second
)

// picture is what a role's pane shows. It has no lines if there is no pane.
type picture struct {
	role  string
	lines []string
}

// camera watches one role's pane. It attaches no client, so it cannot resize a
// window or pass for a person who types.
type camera struct {
	server tmux.Server
	aimed  chan string
}

func newCamera(p project.Project) camera {
	return camera{tmux.Server{Socket: agent.Socket(p)}, make(chan string, 1)}
}

// aim has the camera look at a role's pane now.
func (c camera) aim(role string) { offer(c.aimed, role) }

func (c camera) run(ctx context.Context, send func(tea.Msg)) {
	var role, pane, last string
	for wait := mostLook; ; wait = min(wait*3/2, mostLook) {
		fresh := false
		select {
		case <-ctx.Done():
			return
		case role = <-c.aimed:
			pane, fresh = "", true
		case <-time.After(wait):
		}
		var screen string
		if pane, screen = c.look(role, pane); fresh || screen != last {
			last, wait = screen, leastLook
			send(picture{role, coloured(screen)})
		}
	}
}

// look returns the role's pane, which it finds if need be, and what that shows.
func (c camera) look(role, pane string) (string, string) {
	if pane == "" && c.server.Running() {
		panes, _, _ := agent.Panes(c.server) // what cannot be listed has no picture
		pane = panes[role].ID
	}
	if pane != "" {
		if screen, err := tmux.Capture(c.server, pane); err == nil {
			return pane, screen.Text
		}
	}
	return "", ""
}

// coloured splits a screen into lines that each stand alone, down to the last
// with text in it. Of the escape sequences it keeps only colours.
func coloured(screen string) []string {
	var lines []string
	var style string // all since the last reset, which tmux carries from line to line
	used := 0
	for rest := range strings.SplitSeq(strings.ToValidUTF8(screen, "\ufffd"), "\n") { // a broken character would take in the control after it
		var line strings.Builder
		line.WriteString(style)
		for rest != "" {
			seq, width, n, _ := ansi.DecodeSequence(rest, ansi.NormalState, nil)
			rest = rest[max(n, 1):]
			switch codes, ok := strings.CutPrefix(seq, "\x1b["); {
			case ok && strings.TrimLeft(codes, "0123456789;:") == "m":
				if codes == "m" || codes == "0m" || strings.HasPrefix(codes, "0;") {
					style = ""
				}
				style += seq
				line.WriteString(seq)
			case seq == "\t":
				line.WriteByte(' ')
			case width > 0:
				if line.WriteString(text.Plain(seq)); seq != " " {
					used = len(lines) + 1
				}
			}
		}
		lines = append(lines, line.String()+ansi.ResetStyle)
	}
	return lines[:used]
}
