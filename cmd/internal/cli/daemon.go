package cli

import (
	"errors"
	"log"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/handoff/post"
	"swarmforge/launcher"
	"swarmforge/launcher/agent"
	"swarmforge/launcher/daemon"
	"swarmforge/launcher/supervise"
)

// rescanEvery is how often mailboxes are looked at whether or not an event came,
// and rescanAtRest how often while they are watched and nothing is going on.
const rescanEvery, rescanAtRest = 2 * time.Second, 10 * time.Second

// engine is the daemon's work, all on one goroutine.
type engine struct {
	*app
	office *post.Office
	// supervisor is nil when a person's command stands in for the daemon.
	supervisor *supervise.Supervisor
	// poke asks for a step, from any goroutine.
	poke func()
	// steps run after mail is carried and before agents are woken. Each returns
	// how long until it next has something to do.
	steps   []func() (time.Duration, error)
	closers []func()

	// rescanned is when the last rescan was, and offset the journal's length then.
	rescanned time.Time
	offset    int64
	watching  bool
	// failure is the last error, and failing when errors began.
	failure string
	failing time.Time
}

func daemonCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     daemon.Command + " DIR",
		Short:   "Carry mail and supervise agents; swarm starts this itself",
		Example: "  swarm daemon .",
		Hidden:  true,
		Args:    a.inFolder,
		RunE: func(*cobra.Command, []string) error {
			p, err := a.project()
			if err != nil {
				return err
			}
			debug.SetGCPercent(50)
			return daemon.Run(p, func(poke func()) (daemon.Engine, error) {
				team, err := handoff.LoadTeam(p)
				if err != nil {
					return nil, err
				}
				return a.assemble(team, poke)
			})
		},
	}
}

// assemble builds the engine. Without poke, it has no supervisor and no watch.
func (a *app) assemble(team *handoff.Team, poke func()) (*engine, error) {
	book, err := ledger.Open(team.Project, a.now)
	if err != nil {
		return nil, err
	}
	e := &engine{app: a, office: post.Open(team, book, a.now), poke: func() {}}
	e.office.Censor.Failed = func(err error) { log.Printf("%v; every word like a key is masked in the journal", err) }
	if poke != nil {
		e.poke = poke
		err = e.supervise()
	}
	for _, plug := range daemonParts {
		if err == nil {
			err = plug(e)
		}
	}
	if err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

func (e *engine) supervise() error {
	p := e.office.Team.Project
	if stop, err := e.office.Watch(e.poke); err != nil {
		log.Printf("watch the mailboxes: %v; they are scanned every %v instead", err, rescanEvery)
	} else {
		e.closers, e.watching = append(e.closers, stop), true
	}
	roster, err := agent.Read(p)
	if err != nil {
		return err
	}
	gap, _ := launcher.StartDelay() // swarm has refused a bad one
	e.supervisor, err = supervise.New(e.office, roster, supervise.Options{
		Log: daemon.LogPath(p), Poke: e.poke, StartGap: gap,
	})
	if err == nil {
		e.closers = append(e.closers, e.supervisor.Close)
	}
	return err
}

// Step implements daemon.Engine.
func (e *engine) Step() time.Duration {
	wait, err := e.step()
	e.report(err)
	if err != nil {
		return max(wait, 50*time.Millisecond)
	}
	return wait
}

func (e *engine) step() (time.Duration, error) {
	if since := e.now().Sub(e.rescanned); since >= rescanAtRest || since >= rescanEvery && !e.atRest() {
		e.rescanned, e.offset = e.now(), e.office.Book.Offset
		e.office.Rescan()
	}
	failures := e.office.Step()
	wait := rescanEvery
	steps := e.steps
	if e.supervisor != nil {
		steps = append(steps[:len(steps):len(steps)], e.supervisor.Step)
	}
	for _, step := range steps {
		next, err := step()
		wait, failures = min(wait, next), errors.Join(failures, err)
	}
	failures = errors.Join(failures, e.office.Book.Commit())
	if e.office.Busy() {
		wait = 0
	}
	return wait, failures
}

// atRest reports whether a rescan could only find what a file event will tell too,
// or what was put into a mailbox by hand.
func (e *engine) atRest() bool {
	book := e.office.Book
	for _, r := range book.Roles {
		if len(r.Mail) > 0 {
			return false
		}
	}
	return e.watching && e.failure == "" && book.Offset == e.offset && len(book.Held)+len(book.Attention) == 0 && !e.office.Troubled()
}

// report logs each new error, and tells the person of errors that last.
func (e *engine) report(err error) {
	const key = "daemon"
	switch {
	case err == nil:
		e.failure, e.failing = "", time.Time{}
		e.office.Book.Clear(key)
		return
	case e.failing.IsZero():
		e.failing = e.now()
	case e.now().Sub(e.failing) > 5*time.Second && e.office.Book.Attention[key].Key == "":
		e.office.Book.Flag(ledger.Attention{Key: key, Text: "the daemon keeps failing: " + err.Error(), Command: "swarm doctor"})
	}
	if err.Error() != e.failure {
		e.failure = err.Error()
		log.Print(err)
	}
}

// Close implements daemon.Engine.
func (e *engine) Close() {
	for _, f := range e.closers {
		f()
	}
	if err := e.office.Book.Close(); err != nil {
		log.Print(err)
	}
}

// settle does what a daemon would, short of running agents, until nothing waits.
func (a *app) settle(team *handoff.Team) error {
	e, err := a.assemble(team, nil)
	if err != nil {
		return err
	}
	defer e.Close()
	for {
		if _, err := e.step(); err != nil || !e.office.Busy() {
			return err
		}
	}
}
