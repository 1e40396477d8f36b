package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"

	"swarmforge/internal/run"
)

// untilDrawn starts a command in a terminal, and returns how long it took to draw
// some text on the alternate screen, where an error message is not.
func untilDrawn(cmd run.Cmd, text string) (time.Duration, error) {
	terminal, tty, err := pty.Open()
	if err != nil {
		return 0, err
	}
	defer terminal.Close()
	if err := pty.Setsize(terminal, &pty.Winsize{Rows: 40, Cols: 120}); err != nil {
		return 0, err
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = tty, tty, tty
	start := time.Now()
	p, err := cmd.Start()
	tty.Close()
	if err != nil {
		return 0, err
	}
	defer p.Kill()
	defer time.AfterFunc(time.Minute, p.Kill).Stop()
	var drawn, screen string
	for buf := make([]byte, 1<<16); !strings.Contains(screen, text); {
		n, err := terminal.Read(buf)
		if err != nil {
			return 0, fmt.Errorf("%s ended before it drew %q: %q", cmd.Args, text, drawn)
		}
		drawn += string(buf[:n])
		_, screen, _ = strings.Cut(drawn, ansi.SetModeAltScreenSaveCursor)
	}
	return time.Since(start), nil
}
