package cli

import (
	"fmt"
	"os"

	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/handoff/post"
	"swarmforge/internal/durable"
	"swarmforge/internal/project"
	"swarmforge/launcher"
	"swarmforge/launcher/daemon"
)

// deskOf returns a member's desk.
func (a *app) deskOf(team *handoff.Team, me *handoff.Member) *desk.Desk {
	d := &desk.Desk{
		Team: team, Me: me, Out: a.out, Err: a.err, Now: a.now,
		Bylined: a.getenv(project.EnvLaunch) != "", OwnHooks: launcher.OwnHooks(team.Project, a.getenv),
		Rules: a.getenv(project.EnvRules), Launch: a.getenv(project.EnvLaunch),
	}
	a.gateDesk(d)
	remindDesk(d)
	queueLandings(d)
	return d
}

// atDesk does something at the calling role's desk.
func (a *app) atDesk(do func(*desk.Desk) error) error {
	team, me, err := a.member()
	if err != nil {
		return err
	}
	a.reportConversation(me)
	return do(a.deskOf(team, me))
}

// sendFromDesk is atDesk for a command that sends mail.
func (a *app) sendFromDesk(do func(*desk.Desk) error) error {
	return a.atDesk(func(d *desk.Desk) error {
		err := do(d)
		if err == nil {
			a.mentionDaemon(d.Team.Project)
		}
		return err
	})
}

func (a *app) mentionDaemon(p project.Project) {
	if !daemon.Running(p) {
		fmt.Fprintln(a.err, "The daemon is not running, so mail stays queued until `swarm` starts it.")
	}
}

// reportConversation tells the daemon the id that a CLI chose for the agent's
// conversation, which only the agent's commands can see. If that fails, the
// next command tries again.
func (a *app) reportConversation(me *handoff.Member) {
	id := a.getenv(a.getenv(project.EnvConversationVar))
	if id == "" {
		return
	}
	// Only the first of a launch: later ones may be those of subagents.
	told, launch := me.Mailbox.Path(handoff.Desks, me.Name+".told"), a.getenv(project.EnvLaunch)
	if last, _ := os.ReadFile(told); string(last) != launch && me.Mailbox.Tell(post.OpConversation, id) == nil {
		_ = durable.WriteCache(told, []byte(launch))
	}
}
