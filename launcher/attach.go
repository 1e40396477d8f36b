package launcher

import (
	"fmt"
	"os"
	"strings"

	"swarmforge/internal/project"
	"swarmforge/internal/run"
	"swarmforge/internal/tmux"
	"swarmforge/launcher/agent"
)

// Attach returns the command that shows a role's session in this terminal.
func Attach(p project.Project, role string) (run.Cmd, error) {
	server := tmux.Server{Socket: agent.Socket(p)}
	if !server.Running() {
		return run.Cmd{}, fmt.Errorf("the swarm in %s is not running; start it with `swarm`", p.Root)
	}
	target := tmux.Exact(project.Session(role))
	if server.Cmd("has-session", "-t", target).Run() != nil {
		return run.Cmd{}, fmt.Errorf("%s is not running; start it with `swarm restart %s`", role, role)
	}
	if strings.HasPrefix(os.Getenv("TMUX"), server.Socket+",") {
		return run.Cmd{Args: []string{"tmux", "switch-client", "-t", target}}, nil
	}
	return server.Cmd("attach-session", "-t", target), nil
}
