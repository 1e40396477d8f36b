package adapters

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"swarmforge/internal/proc"
	"swarmforge/internal/realcli"
	"swarmforge/internal/run"
)

// patience is how long a test waits for a CLI.
var patience = 60 * time.Second

func TestMain(m *testing.M) {
	realcli.Isolate()
	m.Run()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
}

// newProject makes the box's project a repository, and returns the launches of
// a role in its main checkout and of one in a linked worktree.
func newProject(t *testing.T, box *realcli.Box) (main, linked Launch) {
	t.Helper()
	must(box.Cmd("sh", "-ec", `git init -q; printf '.swarmforge\n.worktrees\n' >.git/info/exclude
		git commit -q --allow-empty -m Start; git worktree add -q .worktrees/coder
		git init -q .swarmforge; git init -q .worktrees/coder/.swarmforge`).Output())
	role := func(name, dir, gitDir string) Launch {
		state := box.Project + "/.swarmforge/roles/" + name
		id := make([]byte, 10)
		must(rand.Read(id))
		l := Launch{
			Role: name, Title: "Swarm " + name, Dir: box.Project + dir, Root: box.Project,
			GitCommonDir: box.Project + "/.git", GitDir: box.Project + gitDir, StateDir: state,
			PromptFile: state + "/prompt.md", Prompt: "You are the " + name + ".\n\"Quoted\" \\ $HOME {{é}}\n",
			Conversation: fmt.Sprintf("%x-0000-4000-8000-%x", id[:4], id[4:]),
			Allow:        []string{"swarm next", "git add", "git commit", "go vet"}, Path: box.Bin, Environ: box.Environ,
		}
		write(t, l.PromptFile, l.Prompt)
		return l
	}
	return role("lead", "", "/.git"), role("coder", "/.worktrees/coder", "/.git/worktrees/coder")
}

// pane is an agent in a tmux server of its own.
type pane struct {
	*Adapter
	t        *testing.T
	box      *realcli.Box
	launch   Launch
	prompted bool
	socket   string
	pid      int
}

func start(t *testing.T, box *realcli.Box, a *Adapter, l Launch) *pane {
	t.Helper()
	c := must(a.Command(l))
	p := &pane{Adapter: a, t: t, box: box, launch: l, prompted: c.Prompted, socket: box.Dir + "/" + rand.Text()}
	p.tmux(slices.Concat([]string{"set", "-g", "remain-on-exit", "on", ";", "set", "-g", "status", "off", ";",
		"new-session", "-d", "-x", "120", "-y", "40", "-c", l.Dir, "env"}, c.Env, c.Args)...)
	must(fmt.Sscan(p.tmux("display", "-p", "#{pane_pid}"), &p.pid))
	t.Cleanup(p.kill)
	return p
}

// kill ends the agent as a crash would.
func (p *pane) kill() {
	pid := p.pid
	if p.pid = 0; pid == 0 {
		return
	}
	defer p.tmux("kill-server")
	family := proc.Family([]int{pid})
	for _, member := range append(family, -pid) {
		_ = syscall.Kill(member, syscall.SIGKILL) // it may have exited
	}
	p.until("the agent's end", func() bool { return !slices.ContainsFunc(family, proc.Alive) })
}

// crash is kill for an agent whose conversation is to be resumed.
func (p *pane) crash() {
	pid := p.pid
	p.kill()
	// copilot takes a session for being in use until its process has been
	// collected, which the first process of a container may do only now and then.
	p.until("the agent's removal", func() bool { return p.Name != "copilot" || syscall.Kill(-pid, 0) != nil })
}

func (p *pane) command(args ...string) run.Cmd {
	return p.box.Cmd("tmux", append([]string{"-u", "-f", os.DevNull, "-S", p.socket}, args...)...)
}

func (p *pane) tmux(args ...string) string { return must(p.command(args...).Output()) }

func (p *pane) send(keys string) {
	c := p.command("load-buffer", "-", ";", "if", "-F", "#{pane_dead}", "", "paste-buffer -dr")
	c.Stdin = strings.NewReader(keys)
	must(c.Output())
}

func (p *pane) screen() Screen {
	out := p.tmux("display", "-p", "#{cursor_x} #{cursor_y} #{pane_width} #{pane_height}\n#{pane_title}",
		";", "capture-pane", "-p", "-e")
	parts := strings.SplitN(out, "\n", 3)
	s := Screen{Title: parts[1], Text: parts[2]}
	must(fmt.Sscan(parts[0], &s.CursorX, &s.CursorY, &s.Width, &s.Height))
	return s
}

func (p *pane) until(what string, done func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("never saw %s:\n%s", what, PlainText(p.screen()))
		}
	}
}
