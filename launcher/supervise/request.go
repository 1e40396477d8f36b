package supervise

import (
	"errors"
	"fmt"
	"strings"

	"swarmforge/adapters"
	"swarmforge/handoff/ledger"
	"swarmforge/handoff/post"
	"swarmforge/internal/refusal"
)

// Requests that the supervisor answers. Each takes a role or a pool, except
// that OpLaunch takes nothing.
const (
	OpLaunch  = "launch"
	OpRestart = "restart"
	OpWake    = "wake"
)

func (s *Supervisor) handleRequests() {
	post.Handle(s.office, OpLaunch, post.PersonOnly, func(string, struct{}) (string, error) { return "", s.launch() })
	post.Handle(s.office, OpRestart, post.PersonOnly, s.each(func(w *watcher) string {
		w.revive()
		return "Restarting " + w.member.Name + "."
	}))
	s.office.Retriers = append(s.office.Retriers, func(a ledger.Attention) string {
		if a.Key == forgotKey(a.Role) || a.Key == cutKey(a.Role) {
			s.book.Clear(a.Key)
			return a.Role + " goes on without what you typed."
		}
		if w, err := s.watcher(a.Role); err == nil && (a.Key == w.key || a.Key == post.StuckKey(a.Role)) {
			return w.nudge()
		}
		return ""
	})
	post.Handle(s.office, OpWake, post.PersonOnly, s.each((*watcher).nudge))
}

// each returns a handler that does something to every member of a pool.
func (s *Supervisor) each(do func(*watcher) string) func(from, role string) (string, error) {
	return func(_, role string) (string, error) {
		pool, err := s.office.Team.Pool(role)
		if err != nil {
			return "", refusal.Errorf("%w", err)
		}
		var said []string
		for _, m := range pool {
			w, _ := s.watcher(m.Name)
			said = append(said, do(w))
		}
		return strings.Join(said, "\n"), nil
	}
}

// launch starts each agent that should be running and is not, whatever stopped it.
func (s *Supervisor) launch() error {
	if s.tmux == nil {
		if err := s.connect(); err != nil {
			return fmt.Errorf("start tmux: %w", err)
		}
	}
	if err := s.list(); err != nil {
		return err
	}
	for _, w := range s.watchers {
		switch {
		case w.running():
		case w.member.Lazy:
			w.life.forgive()
			w.life.mourned = true
			w.rest(Lazy)
		default:
			w.revive()
		}
	}
	_, err := s.Step()
	return errors.Join(err, s.book.Commit())
}

// nudge begins the effort to wake an agent afresh.
func (w *watcher) nudge() string {
	name := w.member.Name
	w.call.owe(w.now())
	w.sight.limit.until, w.sight.due = w.now(), true
	switch state := w.sight.state; {
	case !w.running():
		w.revive()
		return "Starting " + name + "."
	case w.halted():
		return name + " is woken when the swarm goes on; see `swarm status`."
	case state != adapters.Idle && state != adapters.RateLimited:
		return fmt.Sprintf("%s is woken as soon as its prompt is empty; its state is %s.", name, state)
	}
	return "Waking " + name + "."
}
