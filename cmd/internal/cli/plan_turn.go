package cli

import (
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/internal/lock"
	"swarmforge/launcher/daemon"
	"swarmforge/tools/plan"
)

// landingPatience is how long a role keeps its turn for the daemon to move the branch.
const landingPatience = 2 * time.Second

// queueLandings has the roles that finish a plan's tasks land them one at a time.
func queueLandings(d *desk.Desk) {
	d.AwaitTurn = func(name string, patience time.Duration) (done func()) {
		release := lock.Within(plan.Path(d.Team.Project, name, ""), patience)
		if release == nil {
			return nil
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
