package launcher

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/internal/project"
	"swarmforge/internal/run"
	"swarmforge/internal/tmux"
	"swarmforge/launcher/daemon"
	"swarmforge/launcher/supervise"
)

// launchPatience is how long a start may go without any agent getting further.
const launchPatience = time.Minute

// run has the daemon start the agents, and waits until they are running.
func (l *launch) run(team *handoff.Team) error {
	book, err := ledger.Read(l.project)
	if err != nil {
		return err
	}
	if err := l.shareEnvironment(); err != nil {
		return err
	}
	request, err := team.Office().Ask(supervise.OpLaunch, struct{}{})
	if err != nil {
		return err
	}
	var started *run.Process
	if !daemon.Running(l.project) {
		if started, err = daemon.Start(l.project); err != nil {
			return err
		}
	}
	for begun := time.Now(); ; {
		_, err := team.Office().Await(request, 20*time.Millisecond)
		if err == nil {
			return l.awaitAgents(team, book)
		}
		if !errors.Is(err, handoff.ErrNoReply) {
			return err
		}
		if ended(started) && !daemon.Running(l.project) || time.Since(begun) > launchPatience {
			return fmt.Errorf("the daemon does not start; see %s", daemon.LogPath(l.project))
		}
	}
}

func ended(p *run.Process) bool {
	if p == nil {
		return true
	}
	select {
	case <-p.Done():
		return true
	default:
		return false
	}
}

// shareEnvironment passes our variables to a tmux server that runs already, so
// that an agent which is added or restarted gets, say, a key that is new.
func (l *launch) shareEnvironment() error {
	server := tmux.Server{Socket: l.roster.Socket}
	if !server.Running() {
		return nil
	}
	var commands []tmux.Command
	for _, v := range os.Environ() {
		if name, value, _ := strings.Cut(v, "="); name != "" && !strings.HasPrefix(name, "TMUX") && name != project.EnvRoot && name != project.EnvRole {
			commands = append(commands, tmux.Command{"set-environment", "-g", "--", name, value})
		}
	}
	_, err := server.Run(commands...)
	return err
}

// failure is how an agent last crashed as it started, and how often it has.
type failure struct {
	how   string
	times int
}

// final reports whether another start would tell no more. tmux can lose the
// words of a program that exits at once.
func (f failure) final() bool {
	const tries = 3
	return f.times >= tries || f.times > 0 && !strings.HasSuffix(f.how, supervise.NoOutput)
}

// awaitAgents follows the journal until each agent has been seen to run or to fail.
func (l *launch) awaitAgents(team *handoff.Team, book *ledger.Ledger) error {
	failures := map[string]failure{}
	delay, _ := StartDelay() // checked already
	for begun, heard := time.Now(), time.Now(); ; time.Sleep(time.Millisecond + time.Since(begun)/50) {
		err := book.Follow(l.project, func(e journal.Event) {
			heard = time.Now()
			if f := failures[e.Role]; e.Type == journal.State && e.Kind == supervise.Crashed && !f.final() {
				failures[e.Role] = failure{e.Text, f.times + 1}
			}
		})
		if err != nil {
			return err
		}
		i := slices.IndexFunc(team.Members, func(m *handoff.Member) bool {
			r, f := book.Role(m.Name), failures[m.Name]
			retried := f.times > 0 && r.State == supervise.Crashed && !supervise.Down(r)
			return !f.final() && (r.Detail == supervise.Launching || retried)
		})
		if i < 0 {
			break
		}
		if time.Since(heard) > launchPatience+delay {
			return fmt.Errorf("%s does not start; see %s", team.Members[i].Name, daemon.LogPath(l.project))
		}
	}
	var problems []error
	for _, m := range team.Members {
		if how := failures[m.Name].how; how != "" {
			problems = append(problems, fmt.Errorf("%s:%d: %s (%s) did not start: %s", l.config.ConfFile, m.Line, m.Name, m.Agent, how))
		}
	}
	if len(problems) > 0 {
		problems = append(problems, errors.New("Repair that and run `swarm` again, or stop the other agents with `close-swarm`.")) //nolint:staticcheck,revive // the last line of a report
	}
	return errors.Join(problems...)
}
