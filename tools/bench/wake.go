package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"swarmforge/internal/project"
	"swarmforge/launcher/agent"
)

func init() { benchmarks = append(benchmarks, benchmark{"latency", benchWake}) }

// listener draws a screen, and says through a pipe when the first byte of a wake
// reaches it. It then takes its mail and draws the screen again.
const listener = `#!/bin/sh
stty raw -echo
while printf '\033[2J\033[H' && cat "$WORK/screen"; do
	head -c 1 >"$WORK/heard"
	swarm next >/dev/null && swarm done >/dev/null
	timeout --foreground 0.05 cat >/dev/null
done
`

// rule is a line across the whole pane.
var rule = strings.Repeat("─", 120)

// screens are the idle screens of a program that no adapter knows, and of one
// that looks like pi.
var screens = []struct{ name, program, screen string }{
	{"the generic adapter", "listener", "> "},
	{"an adapter that reads the screen", "pi", "\r\n" + rule + "\r\n\r\n" + rule + "\r\n~/project\033[3;1H"},
}

func benchWake(b *bench) error {
	for _, s := range screens {
		if err := b.inBed(func(b *bench) error { return timeWakes(b, s.name, s.program, s.screen) }); err != nil {
			return err
		}
	}
	return nil
}

func timeWakes(b *bench, name, program, screen string) error {
	pipe := filepath.Join(b.Work, "heard")
	if err := errors.Join(b.Write("../bin/"+program, listener), b.Write("../screen", screen), syscall.Mkfifo(pipe, 0o600)); err != nil {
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
	for range 25 {
		time.Sleep(time.Second) // the pane is to be idle
		if err := b.Write("draft", "type: note\nto: b\nmessage: hello\n"); err != nil {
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
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	b.nearFloor("note to wake bytes, on "+name, median(wakes), median(floors), 5)
	return nil
}
