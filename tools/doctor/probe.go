package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"swarmforge/adapters"
	"swarmforge/constitution"
	"swarmforge/internal/proc"
	"swarmforge/internal/project"
	"swarmforge/internal/text"
	"swarmforge/internal/tmux"
	"swarmforge/launcher"
)

const (
	// still is how long a screen must stand before it is read, and slowest how
	// long that is waited for.
	still, slowest = time.Second, 20 * time.Second
	sample         = "a draft typed by swarm doctor"
)

// Probing is how an adapter read a CLI's screens.
type Probing struct {
	Agent   string  `json:"agent"`
	Adapter string  `json:"adapter"` // the project's file, which need not exist
	Generic bool    `json:"generic"` // it has no screen patterns
	Looks   []Sight `json:"looks"`
}

// Sight is one screen and what was read from it.
type Sight struct {
	When    string `json:"when"`
	Screen  string `json:"screen"`
	Title   string `json:"title"`
	CursorX int    `json:"cursor_x"`
	CursorY int    `json:"cursor_y"`

	State  adapters.State `json:"state"`
	Draft  string         `json:"draft,omitempty"`
	Detail string         `json:"detail,omitempty"`
	// CursorLine and Question are what counts while the state is unknown.
	CursorLine string `json:"cursor_line"`
	Question   bool   `json:"question"`
}

// Probe starts an agent CLI on a tmux server of its own and reads its screen: once
// it has started, and then with a draft in its prompt. Enter is never pressed.
func Probe(ctx context.Context, p project.Project, agent string, args []string) (*Probing, error) {
	a, err := launcher.Adapter(p, constitution.Role{Name: "probe", Agent: agent})
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("/tmp", "swarm-probe-") // a socket's path must be short
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	server := tmux.Server{Socket: filepath.Join(dir, "tmux")}
	defer server.Kill()
	pr := &probe{adapter: a}
	if pr.tmux, err = server.Connect("control", "cat", "-"); err != nil {
		return nil, err
	}
	defer pr.tmux.Close()
	mark := "SWARMFORGE_PROBE=" + dir
	defer proc.EndFamily(time.Second, nil, mark)
	if err := pr.start(p, dir, args, mark); err != nil {
		return nil, err
	}

	result := &Probing{Agent: agent, Adapter: filepath.Join("swarmforge", "adapters", filepath.Base(a.Name)+".toml"), Generic: a.Generic()}
	first, err := pr.look(ctx, "after it started")
	result.Looks = append(result.Looks, first)
	if err != nil || first.State != adapters.Idle && (first.State != adapters.Unknown || first.Question) {
		return result, err
	}
	keys, _ := a.Wake(sample)
	if err := pr.tmux.Paste(pr.pane, strings.TrimSuffix(keys, "\r")); err != nil {
		return nil, err
	}
	second, err := pr.look(ctx, "with a draft typed, and not sent")
	result.Looks = append(result.Looks, second)
	return result, err
}

type probe struct {
	adapter *adapters.Adapter
	tmux    *tmux.Control
	pane    string
}

func (pr *probe) start(p project.Project, dir string, args []string, mark string) error {
	l := adapters.Launch{
		Role: "probe", Title: project.Title("probe"), Dir: p.Root, Root: p.Root, GitCommonDir: dir, GitDir: dir, StateDir: dir,
		PromptFile: filepath.Join(dir, "rules.md"), Args: args, Path: os.Getenv("PATH"),
	}
	if pr.adapter.HasSystemPrompt() { // else the rules would be sent as a message
		l.Prompt = "Wait for instructions."
	}
	cmd, err := pr.adapter.Command(l)
	if err = errors.Join(err, os.WriteFile(l.PromptFile, []byte(l.Prompt), 0o600)); err != nil {
		return err
	}
	spawn := tmux.Command{"new-session", "-d", "-P", "-F", "#{pane_id}", "-x", "120", "-y", "40", "-c", tmux.Literal(p.Root)}
	for _, v := range append(cmd.Env, mark) {
		spawn = append(spawn, "-e", v)
	}
	spawn = append(append(spawn, "--", "/bin/sh", "-c", `exec "$0" "$@"`), cmd.Args...)
	out, err := pr.tmux.Run(tmux.Command{"set-option", "-g", "remain-on-exit", "on"}, spawn)
	pr.pane = strings.TrimSpace(out)
	return err
}

// look reads the screen once it shows something and stands still.
func (pr *probe) look(ctx context.Context, when string) (Sight, error) {
	var screen adapters.Screen
	var r adapters.Reading
	for begun, changed := time.Now(), time.Now(); time.Since(begun) < slowest; time.Sleep(50 * time.Millisecond) {
		now, err := tmux.Capture(pr.tmux, pr.pane)
		if err = errors.Join(err, context.Cause(ctx), pr.exited()); err != nil {
			return Sight{}, err
		}
		if r = pr.adapter.Read(now, time.Now()); now != screen || r.State == adapters.Starting || adapters.PlainText(now) == "" {
			screen, changed = now, time.Now()
		}
		if time.Since(changed) >= still {
			break
		}
	}
	return Sight{
		When: when, Screen: adapters.PlainText(screen), Title: screen.Title, CursorX: screen.CursorX, CursorY: screen.CursorY,
		State: r.State, Draft: r.Draft, Detail: r.Detail, CursorLine: adapters.CursorLine(screen), Question: adapters.ShowsQuestion(screen),
	}, nil
}

func (pr *probe) exited() error {
	dead, err := pr.tmux.Run(tmux.Command{"display-message", "-p", "-t", pr.pane, "#{pane_dead}"})
	if err != nil || strings.TrimSpace(dead) != "1" {
		return err
	}
	output, _ := tmux.LastOutput(pr.tmux, pr.pane, 10) // only to explain the exit
	return fmt.Errorf("%s exited, and an agent must stay at its prompt; its last output:\n%s", pr.adapter.Program, output)
}

// Print shows each screen with its rows numbered, and what was read from it.
func (p *Probing) Print(out io.Writer) error {
	var b strings.Builder
	for _, s := range p.Looks {
		fmt.Fprintf(&b, "%s, %s (title %q, cursor at row %d, column %d):\n", p.Agent, s.When, s.Title, s.CursorY, s.CursorX)
		for y, row := range strings.Split(s.Screen, "\n") {
			if row != "" {
				fmt.Fprintf(&b, "%3d | %s\n", y, row)
			}
		}
		fmt.Fprintf(&b, "Read as: %s\n\n", s.reading())
	}
	if p.Generic {
		fmt.Fprintf(&b, "With no screen patterns, swarm learns the empty prompt by its cursor line. To have it read, set `prompt` under [screen] in %s.\n", p.Adapter)
	} else {
		fmt.Fprintf(&b, "These should read idle, and then drafting. Patterns under [screen] in %s change that.\n", p.Adapter)
	}
	_, err := io.WriteString(out, text.Plain(b.String()))
	return err
}

func (s Sight) reading() string {
	switch {
	case s.State == adapters.Unknown && s.Question:
		return "unknown, and like a question, so nothing would be typed"
	case s.State == adapters.Unknown:
		return fmt.Sprintf("unknown, with the cursor line %q", s.CursorLine)
	case s.Draft+s.Detail != "":
		return fmt.Sprintf("%s %q", s.State, s.Draft+s.Detail)
	}
	return string(s.State)
}
