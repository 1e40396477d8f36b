// Package supervise keeps a swarm's agents running, and wakes them when that is
// needed and safe.
package supervise

import (
	"errors"
	"fmt"
	"time"

	"swarmforge/handoff/ledger"
	"swarmforge/handoff/post"
	"swarmforge/internal/journal"
	"swarmforge/internal/proc"
	"swarmforge/internal/tmux"
	"swarmforge/launcher/agent"
)

const (
	// pulse is how often the panes are listed, which is how a death is noticed.
	// While no agent has anything to do it is restingPulse, which still has one
	// restarted within a second.
	pulse, restingPulse = 500 * time.Millisecond, 750 * time.Millisecond
	// grace is how long a process has to end by itself.
	grace = time.Second

	// ControlSession is the tmux session of the daemon's own client.
	ControlSession = "swarm-daemon"
)

// Supervisor watches over a team's agents. It is for one goroutine.
type Supervisor struct {
	// Connected, if set, is called for each new connection to tmux.
	Connected func(*tmux.Control)

	office *post.Office
	book   *ledger.Book
	roster *agent.Roster
	log    string
	now    func() time.Time
	poke   func()

	tmux    *tmux.Control
	listing agent.Listing
	// listed is when the panes were last listed, and nextList when they are again.
	listed, nextList time.Time
	watchers         []*watcher
	// startGap is the least time between two starts, and nextStart the earliest next.
	startGap  time.Duration
	nextStart time.Time
}

// Options are the circumstances of a Supervisor.
type Options struct {
	// Log is the daemon's log, which its tmux session shows.
	Log string
	// Poke asks, from any goroutine, for a Step soon.
	Poke     func()
	StartGap time.Duration
}

// New returns a supervisor for the office's team, and registers its requests.
func New(office *post.Office, roster *agent.Roster, o Options) (*Supervisor, error) {
	s := &Supervisor{office: office, book: office.Book, roster: roster, now: office.Now, log: o.Log, poke: o.Poke, startGap: o.StartGap}
	for _, m := range office.Team.Members {
		spec := roster.Specs[m.Name]
		if spec == nil {
			return nil, fmt.Errorf("%s has no entry for %s; run `swarm` to write it again", agent.RosterFile, m.Name)
		}
		w := &watcher{Supervisor: s, member: m, spec: spec, adapter: roster.Adapters[spec.Agent], key: attentionKey(m.Name)}
		w.wasHalted = w.halted()
		w.recallTalk()
		s.watchers = append(s.watchers, w)
	}
	s.book.Subscribe(func(e journal.Event) {
		if e.Type == journal.Taken || e.Type == journal.Landed {
			if w, err := s.watcher(e.Role); err == nil {
				w.observe(e)
			}
		}
	})
	s.handleRequests()
	return s, nil
}

// Close lets go of tmux, and leaves the agents running.
func (s *Supervisor) Close() {
	if s.tmux != nil {
		s.tmux.Close()
		s.tmux = nil
	}
}

// Tmux returns the present connection to tmux, or nil.
func (s *Supervisor) Tmux() *tmux.Control { return s.tmux }

// Step does what is due, and returns how long until more may be.
func (s *Supervisor) Step() (time.Duration, error) {
	wait, err := s.step()
	if errors.Is(err, tmux.ErrGone) {
		lost := s.tmux != nil
		s.Close()
		if lost { // the next step starts a server
			return 20 * time.Millisecond, nil
		}
	}
	return wait, err
}

func (s *Supervisor) step() (time.Duration, error) {
	if s.tmux == nil {
		if err := s.connect(); err != nil {
			return pulse, fmt.Errorf("start tmux: %w", err)
		}
	}
	if !s.now().Before(s.nextList) {
		if err := s.list(); err != nil {
			return pulse, err
		}
	}
	wait := restingPulse
	var failures error
	for _, w := range s.watchers {
		w.again = restingPulse
		err := w.step()
		if errors.Is(err, tmux.ErrGone) {
			return 0, err
		}
		wait, failures = min(wait, w.again), errors.Join(failures, err)
	}
	return min(wait, max(s.nextList.Sub(s.now()), 0)), failures
}

func (s *Supervisor) connect() (err error) {
	if err := agent.MakeSocketDir(s.roster.Socket); err != nil {
		return err
	}
	if s.tmux, err = (tmux.Server{Socket: s.roster.Socket}).Connect(ControlSession, "tail", "-f", s.log); err != nil {
		return err
	}
	s.listWithin(0)
	for _, w := range s.watchers {
		w.life.launching = false // if its pane is gone, the server is to blame
	}
	if s.Connected != nil {
		s.Connected(s.tmux)
	}
	return nil
}

// listWithin brings the next listing of the panes forward.
func (s *Supervisor) listWithin(d time.Duration) {
	if t := s.now().Add(d); t.Before(s.nextList) {
		s.nextList = t
	}
}

func (s *Supervisor) list() error {
	if err := s.listing.Update(s.tmux); err != nil {
		return err
	}
	s.listed, s.nextList = s.now(), s.now().Add(restingPulse)
	for _, w := range s.watchers {
		w.found(s.listing.Panes[w.member.Name], s.listed)
	}
	for role, pane := range s.listing.Panes {
		if s.roster.Specs[role] != nil { // still in the conf
			continue
		}
		// The family is found first, while its parent still lives.
		go proc.End(proc.Family(livePID(pane), agent.Marks(s.office.Team.Project.Root, role)...), grace)
		if _, err := s.tmux.Run(tmux.Command{"kill-session", "-t", pane.ID}); err != nil {
			return err
		}
		s.book.Add(journal.Event{Type: journal.State, Role: role, Kind: Stopped, Text: "removed from the conf"})
		s.book.SetAttention(attentionKey(role))
	}
	return nil
}

// livePID returns the pane's process, unless its number may be another's by now.
func livePID(p agent.Pane) []int {
	if p.ID == "" || p.Dead {
		return nil
	}
	return []int{p.PID}
}

func (s *Supervisor) watcher(role string) (*watcher, error) {
	m, err := s.office.Team.Member(role)
	for _, w := range s.watchers {
		if w.member == m {
			return w, nil
		}
	}
	return nil, err
}
