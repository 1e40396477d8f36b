package launcher

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"swarmforge/adapters"
	"swarmforge/constitution"
	"swarmforge/internal/proc"
	"swarmforge/internal/project"
	"swarmforge/internal/run"
	"swarmforge/internal/tmux"
	"swarmforge/launcher/agent"
	"swarmforge/launcher/daemon"
	"swarmforge/launcher/terminal"
)

// check reads the conf and finds whatever would keep the swarm from starting.
// It changes nothing in the project.
func (l *launch) check() (err error) {
	root := l.project.Root
	if strings.ContainsAny(root, "\t\r\n") {
		return fmt.Errorf("%q has a tab or a line break in it, which roles.tsv cannot hold; rename the folder", root)
	}
	if l.config, err = constitution.Load(root, os.LookupEnv); err != nil {
		return err
	}
	for _, program := range []string{"git", "tmux"} {
		if !run.OnPath(program) {
			return fmt.Errorf("%s is not on PATH; install it", program)
		}
	}
	for _, name := range l.Siblings {
		if _, err := run.Sibling(name); err != nil {
			return err
		}
	}
	var identity, repository error
	var asking sync.WaitGroup
	asking.Go(func() { identity = CheckIdentity(l.project) })
	asking.Go(func() { l.repo, repository = readRepository(l.project) })
	l.roster = &agent.Roster{Socket: agent.Socket(l.project), Specs: map[string]*agent.Spec{}}
	l.roster.Adapters, err = Adapters(l.project, l.config)
	for _, r := range l.config.Roles {
		prompt, failure := constitution.Prompt(root, l.config, r)
		if failure != nil {
			err = errors.Join(err, failure)
			break
		}
		l.roster.Specs[r.Name] = &agent.Spec{Agent: r.Agent, Wrap: r.Wrap, Launch: adapters.Launch{Prompt: prompt}}
	}
	asking.Wait()
	if errors.Is(repository, errNoCommits) && exists(launchLock(l.project)) {
		repository = nil // another start may be making the first; prepareRepository looks again
	}
	_, delay := StartDelay()
	var windows error
	l.terminal, windows = terminal.Choose(l.project, l.roster.Socket, os.Getenv)
	if err = errors.Join(err, identity, repository, delay, windows, CheckAlone(l.project)); err != nil {
		return err
	}
	for _, notice := range l.config.Notices {
		l.tell("%s", notice)
	}
	if exists(filepath.Join(root, "swarmforge", "scripts", "swarm_handoff.sh")) {
		l.tell("swarmforge/scripts has SwarmForge's own helpers. Agents get ours, so those can be deleted.")
	}
	return agent.MakeSocketDir(l.roster.Socket)
}

// CheckAlone refuses a project in which a SwarmForge swarm is running.
func CheckAlone(p project.Project) error {
	const remedy = "stop it with SwarmForge's own close-swarm; mail in flight is kept, and `swarm` takes it over"
	if pid := daemon.PID(p); pid != 0 && !daemon.Running(p) && proc.Mentions(pid, "handoffd") {
		return fmt.Errorf("a SwarmForge swarm is running here (pid %d); %s", pid, remedy)
	}
	other := tmux.Server{Socket: agent.StoredSocket(p)}
	if other.Socket == "" || other.Socket == agent.Socket(p) || !other.Running() {
		return nil
	}
	// A copy of a project names the socket of the original, which is no rival.
	if rows, _ := p.Roles(); len(rows) > 0 && !strings.HasPrefix(rows[0].Dir+"/", p.Root+"/") {
		return nil
	}
	return fmt.Errorf("a SwarmForge swarm is running here (tmux socket %s); %s", other.Socket, remedy)
}

// StartDelay returns the pause that the person wants between two agents' starts.
func StartDelay() (time.Duration, error) {
	const name = "SWARMFORGE_AGENT_START_DELAY_MS"
	ms, err := strconv.ParseUint(cmp.Or(strings.TrimSpace(os.Getenv(name)), "0"), 10, 31)
	if err != nil {
		return 0, fmt.Errorf("%s is %.40q; set it to a number of milliseconds, or unset it", name, os.Getenv(name))
	}
	return time.Duration(ms) * time.Millisecond, nil
}
