package agent

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"swarmforge/adapters"
	"swarmforge/internal/project"
	"swarmforge/internal/tmux"
)

// Pane options, which last as long as the pane and so outlive a daemon.
const (
	optionRole   = "@swarm_role"
	optionSetup  = "@swarm_setup"
	optionRules  = "@swarm_rules"
	optionPrompt = "@swarm_prompt"
)

// Pane is the pane in which a role's agent runs.
type Pane struct {
	tmux.Pane
	// Setup and Rules are the fingerprints of the Spec it was started from.
	Setup, Rules string
	// Prompt is what was last given to NotePrompt.
	Prompt string
	// Typed is the second of the last key in its session, unless a terminal has
	// attached since.
	Typed time.Time
}

// Listing is the panes of a server. Its maps are only to be read.
type Listing struct {
	// Panes are the agents', by role. Those that the person opened are not among them.
	Panes    map[string]Pane
	Sessions map[string]bool

	text string
}

var (
	paneOptions = []string{optionRole, optionSetup, optionRules, optionPrompt, "session_last_attached", "session_activity"}
	listPanes   = tmux.ListPanes(paneOptions...)
)

// Update lists the panes again, which costs little if nothing has changed.
func (l *Listing) Update(r tmux.Runner) error {
	out, err := r.Run(listPanes)
	if err != nil || out == l.text {
		return err
	}
	*l = Listing{map[string]Pane{}, map[string]bool{}, out}
	for _, p := range tmux.ParsePanes(out, len(paneOptions)) {
		l.Sessions[p.Session] = true
		if role := p.Options[0]; role != "" {
			l.Panes[role] = Pane{p, p.Options[1], p.Options[2], p.Options[3], typed(p.Options[4], p.Options[5])}
		}
	}
	return nil
}

// Panes returns the maps of a new Listing.
func Panes(r tmux.Runner) (panes map[string]Pane, sessions map[string]bool, err error) {
	var l Listing
	err = l.Update(r)
	return l.Panes, l.Sessions, err
}

// typed tells a key from a session's other activity: its start, and attaching.
func typed(attached, active string) time.Time {
	since, _ := strconv.ParseInt(cmp.Or(attached, "0"), 10, 64)
	if since == 0 {
		return time.Time{}
	}
	if last, _ := strconv.ParseInt(active, 10, 64); last > since {
		return time.Unix(last, 0)
	}
	return time.Time{}
}

// NotePrompt stores one line of text with a pane, until its agent restarts.
func NotePrompt(pane, note string) tmux.Command {
	return tmux.Command{"set-option", "-p", "-t", pane, optionPrompt, note}
}

// Spawn returns the tmux command that runs cmd as a role's agent: in its pane
// if it has one, else in its session, else in a new session.
func (s *Spec) Spawn(cmd adapters.Command, pane string, hasSession bool) tmux.Command {
	role := s.Launch.Role
	session := tmux.Exact(project.Session(role))
	target := session + "{start}.{top-left}"
	var spawn tmux.Command
	var after []tmux.Command
	switch {
	case pane != "":
		spawn, target = tmux.Command{"respawn-pane", "-k", "-t", pane}, pane
	case hasSession:
		spawn = tmux.Command{"new-window", "-b", "-t", session + "{start}", "-n", project.Title(role)}
	default:
		spawn = tmux.Command{"new-session", "-d", "-s", project.Session(role), "-n", project.Title(role), "-x", "120", "-y", "40"}
		// A shell that the person opens in this session is not the role.
		for _, v := range cmd.Env {
			name, _, _ := strings.Cut(v, "=")
			after = append(after, tmux.Command{"set-environment", "-u", "-t", session, name})
		}
		after = append(after,
			tmux.Command{"set-option", "-t", session, "set-titles", "on"},
			tmux.Command{"set-option", "-t", session, "set-titles-string", project.Title(role)})
	}
	spawn = append(spawn, "-c", tmux.Literal(s.Launch.Dir))
	for _, v := range cmd.Env {
		spawn = append(spawn, "-e", v)
	}
	if len(cmd.Args) == 1 { // tmux would give a lone word to the user's shell
		cmd.Args = []string{"/bin/sh", "-c", `exec "$0"`, cmd.Args[0]}
	}
	spawn = append(append(spawn, "--"), cmd.Args...)

	// All at once, so that an agent which exits straight away leaves its output.
	commands := []tmux.Command{spawn}
	for _, option := range [][2]string{
		{"remain-on-exit", "on"}, {optionRole, role}, {optionSetup, s.Setup}, {optionRules, s.Rules}, {optionPrompt, ""},
	} {
		commands = append(commands, tmux.Command{"set-option", "-p", "-t", target, option[0], option[1]})
	}
	return tmux.Together(slices.Concat(commands, after)...)
}
