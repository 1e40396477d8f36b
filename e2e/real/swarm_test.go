// Package real runs the built programs with the pinned agent CLIs, whose model
// is a mockmodel.Crew.
package real

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"swarmforge/adapters"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/journal"
	"swarmforge/internal/mockmodel"
	"swarmforge/internal/project"
	"swarmforge/internal/realcli"
	"swarmforge/internal/testbed"
	"swarmforge/internal/tmux"
	"swarmforge/launcher/agent"
)

// patience bounds each wait. Several CLIs may be starting on the same two cores.
const patience = 2 * time.Minute

func TestMain(m *testing.M) {
	realcli.Isolate()
	m.Run()
}

// swarm is a project in a box of its own. Its failures fail the test.
type swarm struct {
	*testbed.Bed
	t       *testing.T
	box     *realcli.Box
	crew    *mockmodel.Crew
	project project.Project
}

// newSwarm returns a repository with these files committed, given as pairs of
// path and content. Start it with run("swarm").
func newSwarm(t *testing.T, crew *mockmodel.Crew, files ...string) *swarm {
	t.Helper()
	box := realcli.New(t, crew.Script)
	s := &swarm{t: t, box: box, crew: crew, project: project.Project{Root: box.Project}}
	var err error
	s.Bed, err = box.Bed()
	s.check(err)
	t.Cleanup(func() {
		if t.Failed() {
			s.explain()
		}
		s.check(s.Close())
	})
	for i := 0; i < len(files); i += 2 {
		s.check(s.Write(files[i], files[i+1]))
	}
	s.check(s.Init())
	return s
}

func (s *swarm) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// run runs a program as the person, and returns its output.
func (s *swarm) run(args ...string) string {
	s.t.Helper()
	out, err := s.Cmd(args...).Output()
	s.check(err)
	return out
}

// until waits for done to hold.
func (s *swarm) until(what string, done func() bool) {
	s.t.Helper()
	for start := time.Now(); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > patience {
			s.t.Fatalf("never saw %s", what)
		}
	}
}

// ledger returns the swarm's present state.
func (s *swarm) ledger() *ledger.Ledger {
	s.t.Helper()
	l, err := ledger.Read(s.project)
	s.check(err)
	return l
}

// awaitState waits until a role's agent is in a state.
func (s *swarm) awaitState(role string, state adapters.State) {
	s.t.Helper()
	s.until(fmt.Sprintf("%s %s", role, state), func() bool { return s.ledger().Role(role).State == string(state) })
}

// events returns the journal's events of these types.
func (s *swarm) events(types ...journal.Type) []journal.Event {
	s.t.Helper()
	var events []journal.Event
	_, err := journal.Read(ledger.JournalPath(s.project), 0, nil, func(e journal.Event) {
		if slices.Contains(types, e.Type) {
			events = append(events, e)
		}
	})
	s.check(err)
	return events
}

// awaitEvents waits until the journal has n events of a type.
func (s *swarm) awaitEvents(n int, kind journal.Type) {
	s.t.Helper()
	s.until(fmt.Sprintf("%d %s", n, kind), func() bool { return len(s.events(kind)) >= n })
}

// dir returns the folder in which a role works.
func (s *swarm) dir(role string) string {
	rows, _ := s.project.Roles()
	return rows[slices.IndexFunc(rows, func(r project.Row) bool { return r.Role == role })].Dir
}

func (s *swarm) tmux() tmux.Server { return tmux.Server{Socket: agent.StoredSocket(s.project)} }

func (s *swarm) pane(role string) agent.Pane {
	s.t.Helper()
	panes, _, err := agent.Panes(s.tmux())
	s.check(err)
	return panes[role]
}

// screen returns the text that a role's pane shows.
func (s *swarm) screen(role string) string {
	out, _ := s.tmux().Run(tmux.Command{"capture-pane", "-p", "-t", tmux.Exact(project.Session(role))})
	return strings.TrimSpace(out)
}

// explain logs what a person would look at after a failure.
func (s *swarm) explain() {
	rows, _ := s.project.Roles()
	for _, r := range rows {
		s.t.Logf("the screen of %s:\n%s", r.Role, s.screen(r.Role))
	}
	steps := s.crew.Steps("")
	for _, step := range steps[max(len(steps)-6, 0):] {
		s.t.Logf("%s: %s\n%s", step.Role, step.Shell, step.Output)
	}
	out, _ := s.Cmd("sh", "-c", "swarm status; tail -n 40 .swarmforge/journal.jsonl .swarmforge/daemon/*.log").Output()
	s.t.Log(out)
}
