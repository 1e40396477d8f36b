package dashboard

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"swarmforge/handoff"
	"swarmforge/tools/tokens"
)

// Tokens are counted this often: the least while they grow or the swarm moves,
// and ever less often while neither does.
const (
	leastRecount = 2 * time.Second
	mostRecount  = 30 * time.Second
)

// usage is what has been used, in all and by name.
type usage struct {
	total        tokens.Totals
	roles, tasks map[string]tokens.Totals
	err          error
}

// meter counts tokens beside the feed, since a first count may read gigabytes.
type meter struct {
	getenv func(string) string
	moved  chan *handoff.Team
}

func newMeter(getenv func(string) string) meter { return meter{getenv, make(chan *handoff.Team, 1)} }

// nudge says that the swarm has moved, and who is in it now.
func (m meter) nudge(team *handoff.Team) { offer(m.moved, team) }

func (m meter) run(ctx context.Context, team *handoff.Team, send func(tea.Msg)) {
	counter := tokens.ForTeam(team, m.getenv)
	var last tokens.Totals
	for wait := leastRecount; ; wait = min(2*wait, mostRecount) {
		u := count(counter)
		if send(u); u.total != last {
			last, wait = u.total, leastRecount
		}
		time.Sleep(leastRecount)
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait - leastRecount):
		case now := <-m.moved:
			if wait = leastRecount; now != team {
				team, counter = now, tokens.ForTeam(now, m.getenv)
			}
		}
	}
}

func count(counter *tokens.Meter) usage {
	report, err := counter.Count(tokens.Scope{Tasks: tokens.OpenTasks})
	u := usage{report.Total, map[string]tokens.Totals{}, map[string]tokens.Totals{}, err}
	for _, row := range report.By(tokens.ByRole) {
		u.roles[row.Role] = row.Totals
	}
	for _, row := range report.By(tokens.ByTask) {
		u.tasks[row.Task] = row.Totals
	}
	return u
}
