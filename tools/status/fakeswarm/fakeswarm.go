// Package fakeswarm writes the journal of a made-up swarm of any size, for
// tests and benchmarks of the views.
package fakeswarm

import (
	"errors"
	"fmt"
	"time"

	"swarmforge/constitution"
	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/durable"
	"swarmforge/internal/journal"
	"swarmforge/internal/project"
)

// hops is how many handoffs each finished task took.
const hops = 4

// Size says how large a swarm is. Each pending handoff is a task of its own.
type Size struct{ Roles, Finished, Pending int }

// Write gives the folder root the state of such a swarm, without its mailboxes.
func Write(root string, size Size) (*handoff.Team, error) {
	p := project.Project{Root: root}
	config := &constitution.Config{Gates: constitution.DefaultGates(), Limits: constitution.DefaultLimits()}
	rows := make([]project.Row, size.Roles)
	for i := range rows {
		name := fmt.Sprintf("role%d", i+1)
		rows[i] = project.Row{Role: name, Worktree: name, Dir: p.Worktree(name), Agent: "claude"}
		config.Roles = append(config.Roles, constitution.Role{Name: name, Base: name, Gates: config.Gates, Limits: config.Limits})
	}
	if err := errors.Join(p.MakeState(), p.WriteRoles(rows), durable.WriteJSON(p.State(handoff.ConfigFile), config)); err != nil {
		return nil, err
	}
	now := time.Date(2026, 11, 2, 9, 0, 0, 0, time.UTC)
	book, err := ledger.Open(p, func() time.Time { now = now.Add(time.Second); return now })
	if err != nil {
		return nil, err
	}
	for n := range size.Finished + size.Pending {
		from, to := rows[n%len(rows)].Role, rows[(n+1)%len(rows)].Role
		commit := fmt.Sprintf("%040x", n+1)
		mail := journal.Event{
			Type: journal.Delivered, Role: to, From: from, Task: fmt.Sprintf("task-%d", n/hops), Kind: handoff.Forward,
			ID: fmt.Sprintf("50_20261102T090000Z_%06d_from_%s_to_%s.handoff", n, from, to), Commit: commit, Commits: []string{commit},
		}
		if n >= size.Finished {
			mail.Task = fmt.Sprintf("pending-%d", n)
		}
		book.Add(mail.With(ledger.Details{Origin: commit}))
		if n < size.Finished {
			finish(book, mail, n%hops == hops-1)
		}
		if n%5000 == 0 {
			err = errors.Join(err, book.Commit())
		}
	}
	return handoff.NewTeam(p, config, rows), errors.Join(err, book.Close())
}

func finish(book *ledger.Book, mail journal.Event, last bool) {
	mail.Commit, mail.Commits = "", nil
	book.Add(journal.Event{Type: journal.State, Role: mail.Role, Kind: "busy"})
	for _, mail.Type = range []journal.Type{journal.Taken, journal.Completed} {
		book.Add(mail)
	}
	book.Add(journal.Event{Type: journal.State, Role: mail.Role, Kind: "idle"})
	if last {
		book.Add(journal.Event{Type: journal.Landed, Role: mail.Role, Task: mail.Task})
	}
}
