package cli

import (
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/internal/lock"
	"swarmforge/launcher/daemon"
	"swarmforge/tools/plan"
)

// A role waits turnPatience for others to land, and they wait landingPatience for
// the daemon to move the branch. A task that lands out of turn may be handed back.
const turnPatience, landingPatience = 5 * time.Minute, 2 * time.Second

// queueLandings has the roles that finish a plan's tasks land them one at a time.
func queueLandings(d *desk.Desk) {
	d.AwaitTurn = func(name string) (done func()) {
		release := lock.Within(plan.Path(d.Team.Project, name, ""), turnPatience)
		if release == nil {
			return func() {}
		}
		return func() {
			defer release()
			for start := time.Now(); time.Since(start) < landingPatience; time.Sleep(2 * time.Millisecond) {
				if names, _ := d.Me.Mailbox.Names(handoff.Outbox); len(names) == 0 || !daemon.Running(d.Team.Project) {
					return
				}
			}
		}
	}
}
