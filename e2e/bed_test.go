package e2e

import (
	"errors"
	"fmt"
	"testing"

	"swarmforge/handoff"
	"swarmforge/handoff/post"
	"swarmforge/internal/project"
	"swarmforge/internal/testbed"
)

// bed is a testbed.Bed whose failures fail the test.
type bed struct {
	*testbed.Bed
	t *testing.T
}

// newBed returns a repository with these files committed, given as pairs of
// path and content.
func newBed(t *testing.T, files ...string) bed {
	t.Helper()
	opened, err := testbed.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	b := bed{opened, t}
	t.Cleanup(func() { b.check(b.Close()) })
	for i := 0; i < len(files); i += 2 {
		b.check(b.Write(files[i], files[i+1]))
	}
	b.check(b.Init())
	return b
}

func (b bed) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// run runs a program as the person, and returns its output.
func (b bed) run(args ...string) string {
	b.t.Helper()
	out, err := b.Cmd(args...).Output()
	b.check(err)
	return out
}

// as runs a program as a role, and returns its output.
func (b bed) as(role string, args ...string) string {
	b.t.Helper()
	cmd, err := b.As(role, args...)
	b.check(err)
	out, err := cmd.Output()
	b.check(err)
	return out
}

// settle waits until the daemon has carried all mail and the ledger shows it.
func settle(b *testbed.Bed) error {
	team, err := handoff.LoadTeam(project.Project{Root: b.Project})
	if err != nil {
		return err
	}
	return testbed.Await(func() error {
		var queued error
		for _, box := range team.Mailboxes() {
			if names, _ := box.Names(handoff.Outbox); len(names) > 0 {
				queued = fmt.Errorf("still in the outbox of %s: %s", box.Role, names[0])
			}
		}
		name, err := team.Office().Ask(post.OpCatchUp, struct{}{})
		if err == nil {
			_, err = team.Office().Await(name, testbed.Patience)
		}
		return errors.Join(err, queued)
	})
}
