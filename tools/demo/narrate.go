package demo

import (
	"context"
	"fmt"
	"strings"
	"time"

	"swarmforge/handoff/ledger"
	"swarmforge/handoff/post"
	"swarmforge/internal/git"
	"swarmforge/internal/journal"
	"swarmforge/internal/text"
	"swarmforge/launcher/supervise"
	"swarmforge/tools/history"
)

// narrate follows the journal and tells each hop, until the story is over.
func (s *stage) narrate(ctx context.Context, over func(journal.Event) bool) error {
	fmt.Fprintln(s.out)
	var offset int64
	for heard := time.Now(); time.Since(heard) < patience; time.Sleep(10 * time.Millisecond) {
		if ctx.Err() != nil {
			return errInterrupted
		}
		var events []journal.Event
		var err error
		if offset, err = journal.Read(ledger.JournalPath(s.project), offset, nil, func(e journal.Event) { events = append(events, e) }); err != nil {
			return err
		}
		for _, e := range events {
			heard = time.Now()
			if err := s.tell(e); err != nil || over(e) {
				return err
			}
		}
	}
	return s.stalled("nothing more happens")
}

func (s *stage) tell(e journal.Event) error {
	say := func(format string, args ...any) {
		fmt.Fprintf(s.out, "%5.1f s  %s\n", time.Since(s.began).Seconds(), text.Plain(fmt.Sprintf(format, args...)))
	}
	switch {
	case e.Type == journal.Delivered && e.Commit == "":
		say("%-24s %s: %s", e.From+" → "+e.Role, e.Task, e.Text)
	case e.Type == journal.Delivered:
		subject, err := s.command("git", "log", "-1", "--format=%s", e.Commit).Output()
		say("%-24s %s %s %s", e.From+" → "+e.Role, e.Task, git.Short(e.Commit), strings.TrimSpace(subject))
		return err
	case e.Type == journal.Held && e.Kind == post.HoldApproval:
		say("%-24s %s; the scripted person runs `swarm approve %s`", e.From, e.Text, e.Task)
		return s.command("swarm", "approve", "--yes", e.Task).Run()
	case e.Type == journal.Landed:
		say("%-24s %s", "landed", e.Task)
	case e.Type == journal.Failed, e.Type == journal.State && e.Kind == supervise.Crashed:
		return s.stalled(history.Describe(e))
	}
	return nil
}

func (s *stage) stalled(why string) error {
	status, _ := s.command("swarm", "status").Output() // only to explain the failure
	return fmt.Errorf("the demo stalled: %s\n%s", why, strings.TrimSpace(status))
}
