// Package queue counts each role's mail from the mailboxes themselves.
package queue

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"swarmforge/handoff"
	"swarmforge/internal/text"
)

// Queues is the mail of every role.
type Queues []Queue

// Queue is one role's mail: the names of what is unfinished, and counts of the rest.
type Queue struct {
	Role      string    `json:"role"`
	New       []string  `json:"new"`
	InProcess []string  `json:"in_process"`
	Outbox    []string  `json:"outbox"`
	Held      []string  `json:"held"`
	Failed    []Failure `json:"failed"`
	Done      int       `json:"done"`
	Sent      int       `json:"sent"`
}

// Failure is mail that could not be delivered or read.
type Failure struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Read lists a team's mailboxes.
func Read(team *handoff.Team) (Queues, error) {
	counts := readCounts(team.Project)
	queues := make(Queues, len(team.Members))
	var readers errgroup.Group
	readers.SetLimit(4)
	for i, m := range team.Members {
		readers.Go(func() (err error) {
			queues[i], err = reader{team, m, counts}.read()
			return err
		})
	}
	err := readers.Wait()
	counts.save()
	return queues, err
}

// reader reads one member's share of its mailbox.
type reader struct {
	team   *handoff.Team
	member *handoff.Member
	counts *counts
}

func (r reader) read() (q Queue, err error) {
	q.Role = r.member.Name
	var failed []string
	for folder, names := range map[handoff.Folder]*[]string{
		handoff.New: &q.New, handoff.InProcess: &q.InProcess, handoff.Outbox: &q.Outbox, handoff.Held: &q.Held, handoff.Failed: &failed,
	} {
		if *names, err = r.list(folder); err != nil {
			return q, err
		}
		slices.Sort(*names)
	}
	q.Failed = []Failure{}
	for _, name := range failed {
		q.Failed = append(q.Failed, Failure{name, r.member.Mailbox.Reason(name)})
	}
	for folder, n := range map[handoff.Folder]*int{handoff.Completed: &q.Done, handoff.Sent: &q.Sent} {
		*n, err = r.counts.of(q.Role+" "+string(folder), r.member.Mailbox.Path(folder), func() (int, error) {
			names, err := r.list(folder)
			return len(names), err
		})
		if err != nil {
			return q, err
		}
	}
	return q, nil
}

// list returns the member's mail in a folder, with that in batches.
func (r reader) list(folder handoff.Folder) ([]string, error) {
	dir := r.member.Mailbox.Path(folder)
	names, batches, err := handoff.ListUnsorted(dir)
	for _, batch := range batches {
		inside, _, err := handoff.ListUnsorted(filepath.Join(dir, batch))
		if err != nil {
			return nil, err
		}
		for _, name := range inside {
			names = append(names, batch+"/"+name)
		}
	}
	if r.member.Mailbox.Shared {
		names = slices.DeleteFunc(names, func(name string) bool { return r.owner(folder, name) != r.member })
	}
	return append([]string{}, names...), err
}

// owner returns which of the roles that share a mailbox a file belongs to. What
// cannot be told is the first one's.
func (r reader) owner(folder handoff.Folder, name string) *handoff.Member {
	it, err := handoff.Read(r.member.Mailbox.Path(folder, name))
	var first *handoff.Member
	for _, m := range r.team.Members {
		switch inbox := strings.HasPrefix(string(folder), "inbox/"); {
		case m.Dir != r.member.Dir:
		case err == nil && inbox && m.Mailbox.Owns(it.Message), err == nil && !inbox && it.Get(handoff.From) == m.Name:
			return m
		case first == nil:
			first = m
		}
	}
	return first
}

// Print writes the queues in SwarmForge's form.
func (queues Queues) Print(out io.Writer) error {
	w := bufio.NewWriter(out)
	for _, q := range queues {
		fmt.Fprintf(w, "== %s new=%d proc=%d done=%d outbox=%d sent=%d\n", q.Role, len(q.New), len(q.InProcess), q.Done, len(q.Outbox), q.Sent)
		for i, names := range [][]string{q.New, q.InProcess, q.Outbox, q.Held} {
			for _, name := range names {
				fmt.Fprintf(w, "  %s: %s\n", [...]string{"new", "proc", "outbox", "held"}[i], text.Line(name))
			}
		}
		for _, f := range q.Failed {
			fmt.Fprintf(w, "  failed: %s (%s)\n", text.Line(f.Name), f.Reason)
		}
	}
	return w.Flush()
}
