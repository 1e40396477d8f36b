// Package status tells at a glance who is working and what needs the person.
package status

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/launcher/daemon"
	"swarmforge/launcher/supervise"
)

// Status is a swarm at one moment.
type Status struct {
	Daemon    Daemon             `json:"daemon"`
	Roles     []Role             `json:"roles"`
	Tasks     []Task             `json:"tasks"`
	Attention []ledger.Attention `json:"attention"`

	now time.Time
}

// Daemon is the state of the daemon.
type Daemon struct {
	Running bool `json:"running"`
	PID     int  `json:"pid,omitempty"`
	Paused  bool `json:"paused"`
}

// Role is the state of one agent.
type Role struct {
	Name     string    `json:"name"`
	Agent    string    `json:"agent"`
	State    string    `json:"state"`
	Activity Activity  `json:"activity"`
	Detail   string    `json:"detail,omitempty"`
	Since    time.Time `json:"since,omitzero"`
	// Tasks names what it has in process; a note without a task is "(note)".
	Tasks     []string `json:"tasks"`
	New       int      `json:"new"`
	InProcess int      `json:"in_process"`
}

// Task is where an open task stands.
type Task struct {
	Name    string    `json:"name"`
	Started time.Time `json:"started"`
	// Role has the task, or is the sender of its held mail.
	Role   string `json:"role"`
	Stage  string `json:"stage"`
	Detail string `json:"detail,omitempty"`
	// Hold is the kind of reason for which it is held.
	Hold string `json:"-"`
}

// The stages of a task.
const (
	Queued  = "queued"
	InHand  = "working"
	Rework  = "rework"
	Landing = "landing"
	Held    = "held"
)

// Read returns the status of a team's swarm.
func Read(team *handoff.Team, now time.Time) (*Status, error) {
	l, err := ledger.Read(team.Project)
	if err != nil {
		return nil, err
	}
	return Of(team, l, now), nil
}

// Of returns the status that a ledger shows, corrected if no daemon keeps it.
func Of(team *handoff.Team, l *ledger.Ledger, now time.Time) *Status {
	s := &Status{Daemon: Daemon{Paused: l.Orders.Paused}, Roles: Roles(team, l), Tasks: tasks(team, l), Attention: l.AttentionList(), now: now}
	if daemon.Running(team.Project) {
		s.Daemon.Running, s.Daemon.PID = true, daemon.PID(team.Project)
	} else {
		s.withoutDaemon(team)
	}
	return s
}

// Roles returns what a ledger shows of each role, in the conf's order.
func Roles(team *handoff.Team, l *ledger.Ledger) []Role {
	flagged := map[string]bool{}
	for _, a := range l.Attention {
		flagged[a.Role] = true
	}
	roles := make([]Role, len(team.Members))
	for i, m := range team.Members {
		r := l.Role(m.Name)
		role := Role{Name: m.Name, Agent: m.Agent, State: cmp.Or(r.State, supervise.Stopped), Detail: r.Detail, Since: r.Since, Tasks: []string{}}
		for _, mail := range r.Mail {
			if mail.Taken {
				role.InProcess++
				role.Tasks = append(role.Tasks, cmp.Or(mail.Task, "(note)"))
			} else {
				role.New++
			}
		}
		slices.Sort(role.Tasks)
		role.Tasks = slices.Compact(role.Tasks)
		role.Activity = ActivityOf(role.State, role.InProcess > 0, flagged[m.Name])
		roles[i] = role
	}
	return roles
}

// tasks returns the open tasks, oldest first. One that is in several places
// shows at the last of them on the route, or else at a role that has left the conf.
func tasks(team *handoff.Team, l *ledger.Ledger) []Task {
	open := make(map[string]Task, len(l.Tasks))
	roles := team.Names()
	gone := slices.DeleteFunc(slices.Sorted(maps.Keys(l.Roles)), func(role string) bool { return slices.Contains(roles, role) })
	for _, role := range append(gone, roles...) {
		for _, mail := range l.Role(role).Mail {
			if t, stage := l.Tasks[mail.Task], stageOf(mail); t != nil && stage != "" {
				open[mail.Task] = Task{Name: mail.Task, Started: t.Started, Role: role, Stage: stage}
			}
		}
	}
	for _, h := range l.Held {
		if t := l.Tasks[h.Task]; t != nil && h.Commit != "" {
			open[h.Task] = Task{Name: h.Task, Started: t.Started, Role: h.From, Stage: Held, Detail: h.Text, Hold: h.Why}
		}
	}
	list := slices.AppendSeq(make([]Task, 0, len(open)), maps.Values(open))
	slices.SortFunc(list, func(a, b Task) int { return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.Name, b.Name)) })
	return list
}

func stageOf(m *ledger.Mail) string {
	switch {
	case m.Kind == handoff.Final, m.Kind == ledger.KindMerge:
		return Landing
	case m.Kind == handoff.Rework:
		return Rework
	case !ledger.IsWork(m.Kind):
		return ""
	case m.Taken:
		return InHand
	}
	return Queued
}

// withoutDaemon corrects what the ledger cannot know when nobody writes it.
func (s *Status) withoutDaemon(team *handoff.Team) {
	down := false
	for i, m := range team.Members {
		r := &s.Roles[i]
		if r.State != supervise.Stopped {
			down, r.State, r.Detail, r.Activity = true, "unknown", "", Blocked
		}
		if !m.Mailbox.Shared {
			names, _ := m.Mailbox.Names(handoff.New) // what cannot be listed is not counted
			r.New = len(names)
		}
	}
	if down {
		s.Attention = append(s.Attention, ledger.Attention{Key: "daemon", Text: "the daemon is down, so no mail moves", Command: "swarm", Since: s.now})
	}
}
