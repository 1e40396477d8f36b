package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/git"
	"swarmforge/internal/journal"
	"swarmforge/internal/run"
	"swarmforge/internal/testbed"
)

func init() { benchmarks = append(benchmarks, benchmark{"scale", benchScale}) }

const (
	manyRoles    = 64
	manyFinished = 100_000
	manyPending  = 10_000
	manyFiles    = 50_000
)

// views are timed on a long history. A limit of 0 is no goal.
var views = []struct {
	command string
	limit   time.Duration
}{
	{"swarm status", 50 * time.Millisecond}, {"sf-queue", 50 * time.Millisecond},
	{"swarm log", 0}, {"swarm log --task t500", 0}, {"sf-tokens", 0}, {"swarm stats", 0}, {"swarm evidence t500", 0},
	{"swarm recall login", 0}, {"swarm config", 0}, {"swarm report --out ../report.html", 0}, {"swarm", 0},
}

func benchScale(b *bench) error {
	if err := b.start(roles(manyRoles, "cat"), ""); err != nil {
		return err
	}
	team, err := b.team()
	if err != nil {
		return err
	}
	young, err := timeHops(b, team, "young")
	if err != nil {
		return err
	}
	if err := errors.Join(b.Cmd("close-swarm").Run(), age(team), b.Cmd("swarm").Run()); err != nil {
		return err
	}
	time.Sleep(10 * time.Second) // until the daemon has read the history
	old, err := timeHops(b, team, "old")
	if err != nil {
		return err
	}
	for i, command := range hopCommands {
		b.nearFloor(command+" after 100,000 handoffs, against none", old[i], young[i], 1.5)
	}
	for _, v := range views {
		what := v.command + ", 100,000 finished"
		if took, err := timed(5, b.line(v.command).Run); err != nil && run.ExitCode(err) != 2 {
			return err
		} else if v.limit > 0 {
			b.within(what, took, v.limit)
		} else {
			b.report(what, ms(took), "", true)
		}
	}

	if err := queueMany(b, team); err != nil {
		return err
	}
	for _, v := range views[:2] {
		took, err := timed(5, b.line(v.command).Run)
		if err != nil {
			return err
		}
		b.within(v.command+", 10,000 pending too", took, 200*time.Millisecond)
	}
	return b.inBed(benchLargeRepository)
}

func (b *bench) line(command string) run.Cmd {
	words := strings.Fields(command)
	return b.direct(words[0], words[1:]...)
}

var hopCommands = []string{"swarm send", "swarm next", "swarm done"}

// timeHops returns the median time of each of hopCommands, as r2 runs them.
func timeHops(b *bench, team *handoff.Team, prefix string) ([]time.Duration, error) {
	samples := make([][]time.Duration, len(hopCommands))
	as := func(role string, args ...string) run.Cmd {
		return b.directAs(role, ".worktrees/"+role, args[0], args[1:]...)
	}
	for i := range 11 {
		task := fmt.Sprint(prefix, i)
		commit := func(role string) error {
			return as(role, "sh", "-c", `echo "$0" >"$0" && git add "$0" && git commit -q -m Work`, role+task+".txt").Run()
		}
		if err := errors.Join(commit("r1"), as("r1", "swarm", "done", "--task", task).Run(), awaitMail(team.Members[1])); err != nil {
			return nil, err
		}
		for j, args := range [][]string{{"swarm", "send", "r4", "hello"}, {"swarm", "next"}, {"swarm", "done"}} {
			time.Sleep(30 * time.Millisecond) // for the daemon to finish with the last
			took, err := timed(1, as("r2", args...).Run)
			if samples[j] = append(samples[j], took); err == nil && j == 1 {
				err = commit("r2")
			}
			if err != nil {
				return nil, err
			}
		}
	}
	medians := make([]time.Duration, len(samples))
	for i, s := range samples {
		medians[i] = median(s)
	}
	return medians, nil
}

// age gives a stopped swarm the files, the journal and the refs that a long
// history of tasks leaves: four hops each, spread over all roles.
func age(team *handoff.Team) error {
	repo := git.Repo{Dir: team.Project.Root}
	head, err := repo.Head()
	if err != nil {
		return err
	}
	start := time.Now().Add(-manyFinished * time.Second)
	book, err := ledger.Open(team.Project, time.Now)
	if err != nil {
		return err
	}
	var refs strings.Builder
	for i := 0; i < manyFinished && err == nil; i++ {
		from, to := team.Members[i%manyRoles], team.Members[(i+1)%manyRoles]
		task, at := fmt.Sprint("t", i/4), start.Add(time.Duration(i)*time.Second)
		name := fmt.Sprintf("50_%s_%06d_from_%s_to_%s%s", at.UTC().Format("20060102T150405Z"), i, from.Name, to.Name, handoff.Ext)
		sent := from.Mailbox.Path(handoff.Sent, name)
		err = errors.Join(os.WriteFile(sent, handoff.NewHandoff(from.Name, []string{to.Name}, task, head).Bytes(), 0o600),
			os.Link(sent, to.Mailbox.Path(handoff.Completed, name)))
		for _, typ := range []journal.Type{journal.Delivered, journal.Taken, journal.Completed} {
			book.Add(journal.Event{Time: at, Type: typ, Role: to.Name, From: from.Name, Task: task, ID: name, Kind: handoff.Forward, Commit: head})
		}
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
	box := team.First().Mailbox
	for i := 0; i < manyPending && err == nil; i++ {
		_, err = box.Send(handoff.NewHandoff(box.Role, []string{team.Members[1+i%(manyRoles-1)].Name}, fmt.Sprint("p", i), head), time.Now())
	}
	return errors.Join(err, testbed.Await(func() error {
		if names, _ := box.Names(handoff.Outbox); len(names) > 0 {
			return fmt.Errorf("%d handoffs were not delivered", len(names))
		}
		return nil
	}))
}

// benchLargeRepository times a hop beside the git commands that it cannot do without.
func benchLargeRepository(b *bench) error {
	var err error
	for i := 0; i < manyFiles && err == nil; i++ {
		err = b.Write(fmt.Sprintf("pkg%d/file%d.go", i/50, i), fmt.Sprintf("package p\n\nfunc F%d() {}\n", i))
	}
	if err := errors.Join(err, b.start(roles(4, "cat"), "")); err != nil {
		return err
	}
	team, err := b.team()
	if err != nil {
		return err
	}
	hops, err := timeHops(b, team, "large")
	if err != nil {
		return err
	}
	floor, err := timed(5, b.directAs("r2", ".worktrees/r2", "git", "status", "--porcelain").Run)
	for i, command := range hopCommands {
		b.report(command+", 50,000 files", fmt.Sprintf("%s; git status %s", ms(hops[i]), ms(floor)), "", true)
	}
	return err
}
