package terminal

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"swarmforge/internal/project"
	"swarmforge/internal/run"
)

func TestPick(t *testing.T) {
	for _, c := range []struct{ asked, termProgram, installed, want string }{
		{"", "", "", "none"},
		{"", "", "osascript wt.exe", "terminal-app"},
		{"", "iTerm.app", "osascript", "iterm2"},
		{"", "iTerm.app", "wt.exe", "windows-terminal"},
		{"current", "", "osascript", "none"},
		{"fallback", "", "osascript", "none"},
		{" Terminal.app ", "", "", "terminal-app"},
		{"iTerm", "", "", "iterm2"},
		{"WT", "", "", "windows-terminal"},
		{"Ghostty", "", "", "ghostty"},
		{"myKitty", "", "osascript", "myKitty"},
	} {
		env := map[string]string{variable: c.asked, "TERM_PROGRAM": c.termProgram}
		got := pick(func(name string) string { return env[name] }, func(p string) bool { return strings.Contains(c.installed, p) })
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

// recorder stands in for osascript, wt.exe and tmux.
const recorder = `#!/bin/sh
printf '%s\n' "$@" >"$0.args"
cat >"$0.input"
echo "$ANSWER"
exit "${STATUS:-0}"
`

// hostile would run a command if AppleScript or a shell took it for code.
const hostile = `a" & (do shell script "id") & "'; $(touch pwned) \' ` + "`id`"

// standIns returns a built-in backend whose programs are recorders, and a reader
// of what they recorded.
func standIns(t *testing.T, name string) (*Backend, func(file string) string) {
	t.Helper()
	bin := t.TempDir()
	for _, program := range []string{"osascript", "wt.exe", "tmux"} {
		if err := os.WriteFile(filepath.Join(bin, program), []byte(recorder), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	t.Setenv(variable, name)
	b, err := Choose(project.Project{Root: t.TempDir()}, "/tmp/"+hostile, os.Getenv)
	if err != nil {
		t.Fatal(err)
	}
	return b, func(file string) string {
		data, _ := os.ReadFile(filepath.Join(bin, file))
		return string(data)
	}
}

func TestAppleScriptBackends(t *testing.T) {
	for _, name := range []string{"terminal-app", "iterm2", "ghostty"} {
		t.Run(name, func(t *testing.T) {
			b, recorded := standIns(t, name)
			t.Setenv("ANSWER", "42")
			if id, err := b.call("terminal_open_session", "swarmforge-coder", hostile); id != "42" || err != nil || !b.Tracks {
				t.Fatalf("opened %q, %v; tracks: %v", id, err, b.Tracks)
			}
			if script := recorded("osascript.input"); !strings.HasPrefix(script, "on run") || strings.Contains(script, "pwned") {
				t.Errorf("the AppleScript is\n%s", script)
			}
			args := strings.Split(recorded("osascript.args"), "\n")
			if name != "ghostty" && args[2] != hostile {
				t.Errorf("the title arrived as %q", args[2])
			}
			if err := (run.Cmd{Args: []string{"sh", "-c", args[1]}, Dir: b.Dir}).Run(); err != nil {
				t.Fatal(err)
			}
			if got, want := recorded("tmux.args"), "-u\n-S\n"+b.Socket+"\nattach-session\n-t\n=swarmforge-coder\n"; got != want {
				t.Errorf("the window runs tmux with\n%swant\n%s", got, want)
			}

			for _, c := range []struct {
				answer, status string
				exists, fails  bool
			}{{"true", "0", true, false}, {"false", "0", false, false}, {"", "1", false, true}} {
				t.Setenv("ANSWER", c.answer)
				t.Setenv("STATUS", c.status)
				if exists, err := b.ask("terminal_window_exists", "42"); exists != c.exists || (err != nil) != c.fails {
					t.Errorf("%+v: got %v, %v", c, exists, err)
				}
			}
			t.Setenv("STATUS", "0")
			if _, err := b.call("terminal_close_window", "42"); err != nil || recorded("osascript.args") != "-\n42\n" {
				t.Errorf("closing gave osascript %q: %v", recorded("osascript.args"), err)
			}
			if script := recorded("osascript.input"); !regexp.MustCompile(`tell application "\w+" to close .*windowID`).MatchString(script) {
				t.Errorf("the AppleScript that closes is\n%s", script)
			}
		})
	}
}

func TestWindowsTerminal(t *testing.T) {
	b, recorded := standIns(t, "wt")
	t.Setenv("WSL_DISTRO_NAME", "Ubuntu 24")
	if id, err := b.call("terminal_open_session", "swarmforge-coder", "a; b"); id != "" || err != nil || b.Tracks {
		t.Fatalf("opened %q, %v; tracks: %v", id, err, b.Tracks)
	}
	args := strings.Split(recorded("wt.exe.args"), "\n")
	for _, want := range []string{`a\; b`, "Ubuntu 24", "--exec", strings.ReplaceAll(b.Socket, ";", `\;`), "=swarmforge-coder"} {
		if !slices.Contains(args, want) {
			t.Errorf("wt.exe got %q, without %q", args, want)
		}
	}
}
