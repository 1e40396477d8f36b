package launcher

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/internal/lock"
	"swarmforge/internal/proc"
	"swarmforge/internal/project"
	"swarmforge/internal/tmux"
	"swarmforge/launcher/agent"
	"swarmforge/launcher/daemon"
	"swarmforge/launcher/supervise"
	"swarmforge/launcher/terminal"
)

// stopGrace is how long agents have to save their conversations.
const stopGrace = time.Second

// Stop ends the daemon, the agents and all that they started. Worktrees,
// branches and mail stay.
func Stop(p project.Project) error {
	if _, err := p.Roles(); errors.Is(err, project.ErrNoSwarm) {
		return err
	}
	if err := CheckAlone(p); err != nil {
		return err
	}
	release, err := lock.Take(launchLock(p))
	if err != nil {
		return err
	}
	defer release()
	if err := daemon.Stop(p); err != nil {
		return err
	}

	server := tmux.Server{Socket: agent.Socket(p)}
	var roots []int
	if server.Running() {
		panes, _ := tmux.Panes(server) // the marks find the agents even so
		for _, pane := range panes {
			if !pane.Dead {
				roots = append(roots, pane.PID)
			}
		}
	}
	proc.EndFamily(stopGrace, roots, agent.Marks(p.Root, "")...)
	server.Kill()
	for _, path := range []string{server.Socket, binLink(server.Socket), filepath.Dir(server.Socket)} {
		_ = os.Remove(path) // what is left in the way, the next start uses again
	}
	// Last, since a terminal asks before it closes a window with a program in it.
	windows := terminal.CloseAll(p)
	_, err = daemon.Alone(p, func() error { return recordStop(p) })
	return errors.Join(err, windows)
}

func recordStop(p project.Project) error {
	book, err := ledger.Open(p, time.Now)
	if err != nil {
		return err
	}
	for name, r := range book.Roles {
		if r.State != "" && (r.State != supervise.Stopped || r.Detail != "") {
			book.Add(journal.Event{Type: journal.State, Role: name, Kind: supervise.Stopped})
		}
	}
	book.SetAttention(supervise.AttentionPrefix)
	return book.Close()
}
