// Package terminal keeps a terminal window open on each visible role.
//
// A backend is a bash script that defines the functions of docs/terminals.md.
// The built-in ones are of the same kind as a user's.
package terminal

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"swarmforge/internal/durable"
	"swarmforge/internal/project"
	"swarmforge/internal/run"
	"swarmforge/internal/text"
)

// BackendFile is the state file that holds the Backend of the last start, or null.
const BackendFile = "terminal.json"

const (
	variable = "SWARMFORGE_TERMINAL"
	none     = "none"
	// maxScript fits in one argument of a program.
	maxScript = 100 << 10
	// patience leaves time to answer the system's question about automation.
	patience = time.Minute
)

//go:embed builtin
var builtin embed.FS

// Backend opens the windows of one terminal program.
type Backend struct {
	Name  string `json:"name"`
	Label string `json:"label"`
	// Tracks is set if it can tell whether a window is still open.
	Tracks bool `json:"tracks"`
	// Script is the text as it was at the start: the daemon must not run what an
	// agent has written to the file since.
	Script string `json:"script"`
	Dir    string `json:"dir"`
	Socket string `json:"socket"`
}

// Choose returns the backend that the environment asks for, or nil for none.
func Choose(p project.Project, socket string, getenv func(string) string) (*Backend, error) {
	name := pick(getenv, run.OnPath)
	if name == none {
		return nil, nil
	}
	script, err := readScript(p, name)
	if err != nil {
		return nil, err
	}
	b := &Backend{Name: name, Script: script, Dir: p.Root, Socket: socket}
	if b.Label, err = b.call("terminal_backend_label"); err != nil {
		return nil, fmt.Errorf("%w; repair the backend, or set %s=%s", err, variable, none)
	}
	if opens, err := b.ask("terminal_backend_can_open_sessions"); !opens {
		return nil, err
	}
	b.Tracks, err = b.ask("terminal_backend_tracks_windows")
	return b, err
}

// Chosen returns what Choose gave at the last start.
func Chosen(p project.Project) (b *Backend, err error) {
	if err = durable.ReadJSON(p.State(BackendFile), &b); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return b, err
}

// pick names the backend that is asked for, or else the one the machine has.
func pick(getenv func(string) string, installed func(program string) bool) string {
	name := strings.TrimSpace(getenv(variable))
	switch strings.ToLower(name) {
	case none, "current", "fallback":
		return none
	case "terminal-app", "terminal", "terminal.app":
		return "terminal-app"
	case "iterm2", "iterm", "iterm.app":
		return "iterm2"
	case "windows-terminal", "windows", "wt":
		return "windows-terminal"
	case "ghostty":
		return "ghostty"
	}
	switch {
	case name != "":
		return name
	case installed("osascript") && getenv("TERM_PROGRAM") == "iTerm.app":
		return "iterm2"
	case installed("osascript"):
		return "terminal-app"
	case installed("wt.exe"):
		return "windows-terminal"
	}
	return none
}

func readScript(p project.Project, name string) (string, error) {
	own := filepath.Join("swarmforge", "scripts", "terminal-adapters", filepath.Base(name)+".sh")
	if script, err := text.ReadFile(filepath.Join(p.Root, own), maxScript); !errors.Is(err, fs.ErrNotExist) {
		return script, err
	}
	script, err := builtin.ReadFile("builtin/" + name + ".sh")
	if err != nil {
		return "", fmt.Errorf("%s is %.40q, and there is no %s%s", variable, name, own,
			text.Suggest(name, []string{none, "terminal-app", "iterm2", "ghostty", "windows-terminal"}))
	}
	common, err := builtin.ReadFile("builtin/common.bash")
	return string(common) + string(script), err
}

// call runs one of the script's functions, and returns what it printed.
func (b *Backend) call(function string, args ...string) (string, error) {
	out, err := run.Cmd{
		Args: append([]string{"bash", "-c", b.Script + "\n\"$@\"", b.Name + ".sh", function}, args...),
		Dir:  b.Dir, Env: []string{"WORKING_DIR=" + b.Dir, "TMUX_SOCKET=" + b.Socket}, Timeout: patience,
	}.Output()
	if err != nil {
		return "", fmt.Errorf("%s of the terminal backend %s: %w", function, b.Name, err)
	}
	return strings.TrimSpace(out), nil
}

// ask calls a function that answers no with exit status 1.
func (b *Backend) ask(function string, args ...string) (bool, error) {
	_, err := b.call(function, args...)
	if run.ExitCode(err) == 1 {
		return false, nil
	}
	return err == nil, err
}
