package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/checkpoint"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/git"
	"swarmforge/internal/journal"
	"swarmforge/internal/testbed"
)

// age gives a stopped swarm the files, the journal and the refs that a long
// history of tasks leaves: four hops each, one a second from start on, spread over all roles.
func age(team *handoff.Team, start time.Time, finished int) error {
	repo := git.Repo{Dir: team.Project.Root}
	head, err := repo.Head()
	if err != nil {
		return err
	}
	if err := os.Truncate(ledger.JournalPath(team.Project), 0); err != nil { // its events are of today
		return err
	}
	book, err := ledger.Open(team.Project, time.Now)
	if err != nil {
		return err
	}
	var refs strings.Builder
	for i := 0; i < finished && err == nil; i++ {
		from, to := team.Members[i%len(team.Members)], team.Members[(i+1)%len(team.Members)]
		task, at := fmt.Sprint("t", i/4), start.Add(time.Duration(i)*time.Second)
		name := fmt.Sprintf("50_%s_%06d_from_%s_to_%s%s", at.UTC().Format("20060102T150405Z"), i, from.Name, to.Name, handoff.Ext)
		sent := from.Mailbox.Path(handoff.Sent, name)
		err = errors.Join(os.WriteFile(sent, handoff.NewHandoff(from.Name, []string{to.Name}, task, head).Bytes(), 0o600),
			os.Link(sent, to.Mailbox.Path(handoff.Completed, name)))
		mail := journal.Event{Time: at, Role: to.Name, From: from.Name, Task: task, ID: name, Kind: handoff.Forward, Commit: head}
		book.Add(journal.Event{
			Time: at, Type: checkpoint.Gated, Role: from.Name, Task: task, ID: fmt.Sprintf("%024x", i), Kind: checkpoint.Passed, Commit: head,
			Text: fmt.Sprintf("%s: %s in %d files", task, [...]string{"passed", "flaky", "warned"}[min(i%4+i/200, 2)], i%97),
		})
		for _, mail.Type = range []journal.Type{journal.Delivered, journal.Taken, journal.Completed} {
			book.Add(mail)
		}
		book.Add(journal.Event{Time: at, Type: journal.State, Role: to.Name, Kind: "idle"})
		if i%4 == 3 {
			book.Add(journal.Event{Time: at, Type: journal.Landed, Role: to.Name, Task: task, Commit: head})
			fmt.Fprintf(&refs, "create %s %s\n", handoff.TaskRef(task), head)
		}
		if i%5000 == 0 {
			err = errors.Join(err, book.Commit())
		}
	}
	create := repo.Cmd("update-ref", "--stdin")
	create.Stdin = strings.NewReader(refs.String())
	return errors.Join(err, book.Close(), create.Run(), repo.Run("pack-refs", "--all"))
}

// queueMany has the daemon deliver handoffs that nobody takes.
func queueMany(b *bench, team *handoff.Team) error {
	head, err := git.Repo{Dir: b.Project}.Head()
	box := team.Members[1].Mailbox // the first role's would be held
	for i := 0; i < manyPending && err == nil; i++ {
		_, err = box.Send(handoff.NewHandoff(box.Role, []string{team.Members[2+i%(manyRoles-2)].Name}, fmt.Sprint("p", i), head), time.Now())
	}
	return errors.Join(err, testbed.Await(func() error {
		if names, _ := box.Names(handoff.Outbox); len(names) > 0 {
			return fmt.Errorf("%d handoffs were not delivered", len(names))
		}
		return nil
	}))
}
