// Package launcher starts and stops a project's swarm: its repository, its
// worktrees, and the daemon that runs its agents.
package launcher

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/sync/errgroup"

	"swarmforge/constitution"
	"swarmforge/handoff"
	"swarmforge/internal/lock"
	"swarmforge/internal/project"
	"swarmforge/internal/text"
	"swarmforge/launcher/agent"
	"swarmforge/launcher/daemon"
	"swarmforge/launcher/terminal"
)

// Options are the circumstances of a start.
type Options struct {
	// Out gets what the person should know along the way.
	Out io.Writer
	// Helpers are the names under which agents may call the swarm program, and
	// Commands the command lines that they may run without asking.
	Helpers, Commands []string
	// Siblings are the programs beside swarm that it needs.
	Siblings []string
}

// launch is one run of Start.
type launch struct {
	Options
	project project.Project
	config  *constitution.Config
	roster  *agent.Roster
	// terminal is nil if no windows are to be opened.
	terminal *terminal.Backend
	repo     repository
	// changed is set once something is written that a running daemon has not read.
	changed bool
	// telling is held while a line goes to Out.
	telling sync.Mutex
}

// Start brings a project's swarm in line with its conf, and returns once its
// agents run. Agents that are as they should be are not touched. If anything in
// the conf or the machine is wrong, nothing is created.
func Start(p project.Project, o Options) (*handoff.Team, error) {
	l := &launch{Options: o, project: p}
	err := l.check()
	if err != nil && exists(launchLock(p)) { // it may have seen another start half done
		if release, failure := lock.Take(launchLock(p)); failure == nil {
			release()
			err = l.check()
		}
	}
	if err != nil {
		return nil, err
	}
	if err := p.MakeState(); err != nil {
		return nil, err
	}
	release, err := lock.Take(launchLock(p))
	if err != nil {
		return nil, err
	}
	defer release()

	if err := l.prepareRepository(); err != nil {
		return nil, err
	}
	var preparing errgroup.Group
	preparing.Go(l.prepareWorktrees)
	if err := errors.Join(l.installHelpers(), l.installHooks(), preparing.Wait()); err != nil {
		return nil, err
	}
	team, err := l.record()
	if err != nil {
		return nil, err
	}
	if l.changed {
		if err := daemon.Stop(p); err != nil {
			return nil, err
		}
	}
	return team, l.run(team)
}

func launchLock(p project.Project) string { return p.State("launch.lock") }

func (l *launch) tell(format string, args ...any) {
	l.telling.Lock()
	defer l.telling.Unlock()
	fmt.Fprintln(l.Out, text.Plain(fmt.Sprintf(format, args...)))
}

// dir returns the folder in which a role works.
func (l *launch) dir(r constitution.Role) string {
	if r.InRoot() {
		return l.project.Root
	}
	return l.project.Worktree(r.Worktree)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
