package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"swarmforge/adapters"
	"swarmforge/internal/project"
	"swarmforge/internal/realcli"
	"swarmforge/internal/testbed"
	"swarmforge/launcher/agent"
)

// listener stands in for a CLI, under its name. It draws a screen, and says through a pipe when the first byte of a wake
// reaches it. It then takes its mail and draws the screen again.
const listener = `#!/bin/sh
[ "$1" != --version ] || exec echo listener
stty raw -echo
while printf '\033[2J\033[H' && cat "$WORK/screen"; do
	head -c 1 >"$WORK/heard"
	swarm next >/dev/null && swarm done >/dev/null
	timeout --foreground 0.4 cat >/dev/null
done
`

// note has words like keys, which the daemon must clear before it delivers.
const note = "type: note\nto: b\nmessage: Auth tests fail at 3fa9c01d7e5b48a2c6d1f0e97b3a5c8d2e4f6a1b; see db/0042.sql\n"

func benchWake(b *bench) error {
	for _, program := range append([]string{"generic", "grok"}, realcli.CLIs()...) {
		if err := b.inBed(func(b *bench) error { return timeWakes(b, program) }); err != nil {
			return fmt.Errorf("%s: %w", program, err)
		}
	}
	return nil
}

// pose puts the listener on the bed's PATH, as program.
func (b *bench) pose(program string) error {
	screen, err := idleScreen(program)
	return errors.Join(err, b.Write("../bin/"+program, listener), b.Write("../screen", screen))
}

// idleScreen returns what draws the screen that was recorded of a real CLI after
// a few turns, or a bare prompt if there is none.
func idleScreen(cli string) (string, error) {
	if !slices.Contains(realcli.CLIs(), cli) {
		return "> ", nil
	}
	checkout, err := testbed.Checkout()
	if err != nil {
		return "", err
	}
	shots, err := txtar.ParseFile(filepath.Join(checkout, "adapters", "testdata", cli+".txtar"))
	if err != nil {
		return "", err
	}
	for _, name := range []string{"talk 120x40", "talk 80x24"} { // the first is a pane's size
		if i := slices.IndexFunc(shots.Files, func(f txtar.File) bool { return f.Name == name }); i >= 0 {
			var s adapters.Screen
			header, body, _ := strings.Cut(string(shots.Files[i].Data), "\n")
			err := json.Unmarshal([]byte(header), &s)
			lines := strings.ReplaceAll(strings.TrimRight(body, "\n"), "\n", "\r\n")
			return fmt.Sprintf("\033]2;%s\a%s\033[%d;%dH", s.Title, lines, s.CursorY+1, s.CursorX+1), err
		}
	}
	return "", errors.New("no idle screen was recorded")
}

func timeWakes(b *bench, program string) error {
	pipe := filepath.Join(b.Work, "heard")
	if err := errors.Join(b.pose(program), syscall.Mkfifo(pipe, 0o600)); err != nil {
		return err
	}
	heard, err := os.OpenFile(pipe, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer heard.Close()
	if err := b.start("window a cat master\nwindow b "+program+" b\n", ""); err != nil {
		return err
	}
	socket := agent.StoredSocket(project.Project{Root: b.Project})

	var wakes, floors []time.Duration
	for range 15 {
		time.Sleep(time.Second) // the pane is to be idle
		if err := b.Write("draft", note); err != nil {
			return err
		}
		floor, err := timed(1, b.direct("tmux", "-S", socket, "send-keys", "-t", "swarmforge-a", "").Run)
		if err != nil {
			return err
		}
		time.Sleep(100 * time.Millisecond)
		helper := b.directAs("a", ".", "swarm_handoff.sh", "draft")
		start := time.Now()
		sent := make(chan error, 1)
		go func() { sent <- helper.Run() }()
		_ = heard.SetReadDeadline(start.Add(10 * time.Second))
		_, err = io.ReadFull(heard, make([]byte, 1))
		wakes, floors = append(wakes, time.Since(start)), append(floors, floor)
		if err = errors.Join(err, <-sent); err != nil {
			return err
		}
	}
	b.nearFloor("note to wake bytes, on the adapter "+program, median(wakes), median(floors), 5)
	return nil
}
