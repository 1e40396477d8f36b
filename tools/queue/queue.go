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
	"swarmforge/handoff/archive"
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

// Read lists a team's mailboxes. Its counts include the mail that was archived.
func Read(team *handoff.Team) (Queues, error) {
	var queues Queues
	for volumes := -1; ; { // until no mail was archived meanwhile
		index, err := archive.Open(team.Project)
		if err != nil {
			return nil, err
		}
		again := len(index.Volumes) != volumes
		if volumes = len(index.Volumes); again {
			queues, err = read(team, index)
		}
		if index.Close(); !again || err != nil {
			return queues, err
		}
	}
}

func read(team *handoff.Team, index *archive.Index) (Queues, error) {
	counts := readCounts(team.Project)
	queues := make(Queues, len(team.Members))
	var readers errgroup.Group
	readers.SetLimit(4)
	for i, m := range team.Members {
		readers.Go(func() (err error) {
			queues[i], err = reader{team, m, counts, index}.read()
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
	index  *archive.Index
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
	if q.Done, err = r.count(handoff.Completed); err == nil {
		q.Sent, err = r.count(handoff.Sent)
	}
	q.Done, q.Sent = q.Done+r.index.Done[q.Role], q.Sent+r.index.Sent[q.Role]
	return q, err
}

// count returns how much of the member's finished mail a folder holds and the
// archive does not.
func (r reader) count(folder handoff.Folder) (int, error) {
	box := r.member.Mailbox
	recount := func() (int, error) {
		names, err := r.list(folder)
		return len(slices.DeleteFunc(names, func(name string) bool { return r.index.Clearing && r.index.Had(box.Path(folder, name)) })), err
	}
	if r.index.Clearing {
		return recount()
	}
	return r.counts.of(box.Role+" "+string(folder), box.Path(folder), recount)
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
		names = slices.DeleteFunc(names, func(name string) bool {
			it, _ := handoff.Read(filepath.Join(dir, name)) // Owner allows for mail that cannot be read
			return Owner(r.team, r.member.Mailbox, folder, it.Message) != r.member
		})
	}
	return append([]string{}, names...), err
}

// Owner returns which of the roles that share a mailbox some mail in it belongs
// to. What cannot be told, as when m is nil, is the first one's.
func Owner(team *handoff.Team, box handoff.Mailbox, folder handoff.Folder, m *handoff.Message) (first *handoff.Member) {
	inbox := strings.HasPrefix(string(folder), "inbox/")
	for _, r := range team.Members {
		switch {
		case r.Mailbox.Dir != box.Dir:
		case m != nil && inbox && r.Mailbox.Owns(m), m != nil && !inbox && m.Get(handoff.From) == r.Name:
			return r
		case first == nil:
			first = r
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
