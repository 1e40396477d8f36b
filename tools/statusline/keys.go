package statusline

import (
	"cmp"
	"slices"
	"strings"

	"swarmforge/internal/project"
	"swarmforge/internal/tmux"
	"swarmforge/launcher/supervise"
	"swarmforge/tools/status"
)

// A move is what one of our keys does.
type move string

const (
	toDashboard move = "dashboard"
	toNext      move = "next"
	toPrevious  move = "previous"
	// toShell is tmux's own, or the person's.
	toShell move = "detach"
)

// keys holds the key that each move has after the prefix, if one was free.
type keys map[move]string

// ours starts the note of each binding that we make.
const ours = "Swarm: "

// bind gives each move the first of its keys that the person has not bound.
func bind(server tmux.Runner, dashboard ...string) (keys, error) {
	// With -a, a key that has no note is listed with its command.
	listing, err := server.Run(tmux.Command{"list-keys", "-N", "-a", "-P", "", "-T", "prefix"})
	if err != nil {
		return nil, err
	}
	taken, bound := map[string]bool{}, keys{}
	for line := range strings.Lines(listing) {
		key, note, _ := strings.Cut(strings.TrimSpace(line), " ")
		taken[key] = !strings.HasPrefix(strings.TrimSpace(note), ours)
		if note := strings.TrimSpace(note); note == "Detach the current client" || note == "detach-client" {
			bound[toShell] = key
		}
	}
	var commands []tmux.Command
	for _, b := range []struct {
		move    move
		choices []string
		command tmux.Command
	}{
		{toDashboard, []string{"g", "G", "W", "F12"}, append(tmux.Command{"display-popup", "-E", "-w", "100%", "-h", "100%"}, dashboard...)},
		{toNext, []string{"Tab", "N", "j", "F11"}, toNext.command()},
		{toPrevious, []string{"BTab", "P", "k", "F10"}, toPrevious.command()},
	} {
		if i := slices.IndexFunc(b.choices, func(key string) bool { return !taken[key] }); i >= 0 {
			bound[b.move] = b.choices[i]
			commands = append(commands, tmux.Command{"bind-key", "-N", ours + string(b.move), "-T", "prefix", b.choices[i], b.command.String()})
		}
	}
	_, err = server.Run(commands...)
	return bound, err
}

// option names the format that gives the session to which the move leads.
func (m move) option() string { return "@swarm_" + string(m) }

// command goes through run-shell, which runs no shell here, because a target is
// not read as a format.
func (m move) command() tmux.Command {
	return tmux.Command{"run-shell", "-C", "switch-client -t '=#{E:" + m.option() + "}:'"}
}

// neighbours tells each session which running roles come after and before it.
func neighbours(roles []status.Role) []tmux.Command {
	backward := slices.Clone(roles)
	slices.Reverse(backward)
	return []tmux.Command{set(toNext.option(), successors(roles)), set(toPrevious.option(), successors(backward))}
}

func successors(roles []status.Role) string {
	var format strings.Builder
	for i, r := range roles {
		for step := range roles {
			if next := &roles[(i+1+step)%len(roles)]; next.State != supervise.Stopped {
				format.WriteString(within(r.Name, quote(project.Session(next.Name)), ""))
				break
			}
		}
	}
	return cmp.Or(format.String(), "#{session_name}")
}

// hint names the keys of some moves.
func (k keys) hint(moves ...move) (all piece) {
	for _, m := range moves {
		if key := k[m]; key != "" {
			all = join(all, piece{" #[bold]#{prefix}", len(" C-b")}, styled("", " "+key), styled("", " "+string(m)+" "))
		}
	}
	return all
}
