package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"swarmforge/handoff"
	"swarmforge/internal/durable"
	"swarmforge/internal/git"
	"swarmforge/internal/project"
	"swarmforge/internal/testbed"
	"swarmforge/internal/text"
)

func (b *bench) team() (*handoff.Team, error) {
	return handoff.LoadTeam(project.Project{Root: b.Project})
}

// benchBurst times 1,000 git handoffs from an outbox to an inbox.
func benchBurst(b *bench) error {
	const n = 1000
	if err := b.start(roles(2, "cat"), ""); err != nil {
		return err
	}
	team, err := b.team()
	if err != nil {
		return err
	}
	head, err := git.Repo{Dir: b.Project}.Head()
	box, names := team.First().Mailbox, make([]string, n)
	for i := 0; i < n && err == nil; i++ {
		names[i], err = box.Stage(handoff.NewHandoff("r1", []string{"r2"}, fmt.Sprint("t", i), head), time.Now())
	}
	if err != nil {
		return err
	}
	took, err := timed(1, func() error {
		return errors.Join(box.Publish(names...), testbed.Await(func() error {
			if sent, _ := box.Names(handoff.Sent); len(sent) < n {
				return fmt.Errorf("%d of %d were delivered", len(sent), n)
			}
			return nil
		}))
	})
	if err != nil {
		return err
	}
	floor, err := timed(1, func() (err error) {
		for i := 0; i < n && err == nil; i++ {
			err = durable.WriteFile(filepath.Join(b.Work, names[i]), make([]byte, 300))
		}
		return err
	})
	rate := n / took.Seconds()
	b.report("1,000 queued handoffs, durably delivered", fmt.Sprintf("%.0f a second; bare writes %.0f", rate, n/floor.Seconds()), "300 a second", rate >= 300)
	return err
}

// benchOutput counts all that swarm next and swarm done print, in each hop of a
// task through the four-pack.
func benchOutput(b *bench) error {
	pack := []string{"specifier", "coder", "refactorer", "architect"}
	conf := "window specifier cat master\nwindow coder cat coder\nwindow refactorer cat refactorer batch\nwindow architect cat architect batch\n"
	if err := b.start(conf, "[gates]\nbuild = \"true\"\ntest = \"true\"\n[role.specifier]\napprove = false\n"); err != nil {
		return err
	}
	team, err := b.team()
	if err != nil {
		return err
	}
	if err := b.Cmd("swarm", "send", "specifier", "Add a login form").Run(); err != nil {
		return err
	}
	most := 0
	for i, role := range append(pack, pack[0]) {
		m, _ := team.Member(role)
		dir, _ := filepath.Rel(b.Project, m.Dir)
		var printed strings.Builder
		as := func(args ...string) error {
			cmd := b.directAs(role, dir, args[0], args[1:]...)
			cmd.Stdout, cmd.Stderr = &printed, &printed
			return cmd.Run()
		}
		err := errors.Join(awaitMail(team, role), as("swarm", "next"))
		if i < len(pack) {
			done := []string{"swarm", "done"}
			if i == 0 {
				done = append(done, "--task", "login-form")
			}
			source := "package login\n\nfunc " + role + "() int { return 1 }\n"
			err = errors.Join(err, os.WriteFile(filepath.Join(m.Dir, role+".go"), []byte(source), 0o600),
				as("git", "add", "-A"), as("git", "commit", "-q", "-m", "Work"), as(done...))
		}
		if err != nil {
			return fmt.Errorf("%s: %w: %s", role, err, &printed)
		}
		most = max(most, text.Tokens(printed.String()))
	}
	b.report("output of next and done in the wordiest hop, task included", fmt.Sprint(most, " tokens"), "at most 150", most <= 150)
	return nil
}

func awaitMail(team *handoff.Team, role string) error {
	m, err := team.Member(role)
	if err != nil {
		return err
	}
	return testbed.Await(func() error {
		if names, _ := m.Mailbox.Names(handoff.New); len(names) == 0 {
			return fmt.Errorf("no mail came for %s", role)
		}
		return nil
	})
}
