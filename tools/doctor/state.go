package doctor

import (
	"fmt"
	"os"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/tmux"
	"swarmforge/launcher"
	"swarmforge/launcher/agent"
	"swarmforge/launcher/daemon"
)

const afresh = "run `swarm`; if that does not help, `close-swarm` and `swarm reset --confirm`"

func (e *exam) checkState() {
	p, before := e.project, len(e.Findings)
	if !p.Started() {
		e.add("state", OK, "no swarm has run here yet", "")
		return
	}
	if !e.passes("state", p.CheckFormat(), "") || !e.passes("state", launcher.CheckAlone(p), "") {
		return
	}
	if probe, err := os.CreateTemp(p.State(), ".tmp-*"); e.passes("state", err, "check the folder's owner and the free space") {
		_, _ = probe.Close(), os.Remove(probe.Name())
	}
	if !launcher.Excluded(p) {
		e.repairable("state", "git does not ignore the swarm's folders", func() error { return launcher.Exclude(p) })
	}
	e.checkDaemon()
	if team, err := handoff.LoadTeam(p); e.passes("state", err, afresh) {
		e.checkMailboxes(team)
	}
	if book, err := ledger.Read(p); e.passes("state", err, afresh) {
		for _, a := range book.AttentionList() {
			e.add("state", Warning, a.String(), a.Command)
		}
	}
	if len(e.Findings) == before {
		e.add("state", OK, p.State(), "")
	}
}

func (e *exam) checkDaemon() {
	p := e.project
	if daemon.Running(p) {
		return
	}
	if (tmux.Server{Socket: agent.Socket(p)}).Running() {
		e.add("state", Problem, "agents run but the daemon does not, so no mail moves; its log is "+daemon.LogPath(p), "run `swarm`")
	}
	if pid := daemon.PID(p); pid != 0 {
		e.repairable("state", fmt.Sprintf("the pid file names %d, which is not the daemon", pid), func() error { return daemon.ForgetPID(p) })
	}
}

func (e *exam) checkMailboxes(team *handoff.Team) {
	for _, m := range team.Members {
		if !exists(m.Dir) {
			e.add("state", Warning, "the worktree of "+m.Name+" is gone", "run `swarm`, which makes it again")
			continue
		}
		for _, folder := range []handoff.Folder{handoff.Staging, handoff.Sent, handoff.Failed, handoff.New, handoff.InProcess, handoff.Completed} {
			if !exists(m.Mailbox.Path(folder)) {
				e.repairable("state", fmt.Sprintf("the mailbox of %s lacks %s", m.Name, folder), m.Mailbox.Make)
				break
			}
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
