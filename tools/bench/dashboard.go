package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"swarmforge/internal/project"
	"swarmforge/internal/tmux"
	"swarmforge/launcher/agent"
	"swarmforge/launcher/daemon"
)

// benchDashboard watches a dashboard of a swarm that does nothing, with the tmux
// clients that it runs. It reads /proc, so it needs Linux.
func benchDashboard(b *bench) error {
	const period = 30 * time.Second
	if err := b.start(roles(64, "standin"), ""); err != nil {
		return err
	}
	p := project.Project{Root: b.Project}
	out, err := tmux.Server{Socket: agent.StoredSocket(p)}.Run(
		tmux.Command{"new-session", "-d", "-P", "-F", "#{pane_pid}", "-x", "80", "-y", "24", daemon.Program(p), "watch", p.Root})
	if err != nil {
		return err
	}
	pid, _ := strconv.Atoi(strings.TrimSpace(out))
	time.Sleep(time.Minute + time.Second) // until it has slowed down
	before, err := cpuTime(pid)
	if err != nil {
		return err
	}
	before += childrenTime(pid)
	time.Sleep(period)
	after, err := cpuTime(pid)
	share := 100 * float64(after+childrenTime(pid)-before) / float64(period)
	b.report("idle dashboard of 64 roles", fmt.Sprintf("%.0f MB, %.2f%% of a core", residentMB(pid), share), "", true)
	return err
}
