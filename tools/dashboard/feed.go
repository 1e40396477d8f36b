package dashboard

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/launcher/daemon"
	"swarmforge/tools/plan"
	"swarmforge/tools/status"
)

const (
	// recheck is how soon a dead daemon is noticed, and any change on a file
	// system that gives no events.
	recheck = 2 * time.Second
	// burst is the least time between two snapshots.
	burst = 50 * time.Millisecond
)

// snapshot is the swarm at one moment. Nothing changes it once it is made.
type snapshot struct {
	*status.Status
	team      *handoff.Team
	questions []ledger.Question
	plans     []plan.View // the open ones
	// err is why the swarm could not be read any further.
	err error
}

// feed follows a swarm's journal.
type feed struct {
	team   *handoff.Team
	ledger *ledger.Ledger
	now    func() time.Time
	seen   version
	// runs are the plans as of the version runsOf, which is 0 if they are to be read.
	runs   []*plan.Run
	runsOf int64
}

// version differs whenever a snapshot would.
type version struct {
	journal, config, plans int64
	running                bool
}

func newFeed(team *handoff.Team, now func() time.Time) (f *feed, err error) {
	f = &feed{team: team, now: now}
	f.seen = f.version()
	f.ledger, err = ledger.Read(team.Project)
	return f, err
}

func (f *feed) version() version {
	p := f.team.Project
	v := version{running: daemon.Running(p)}
	if info, err := os.Stat(ledger.JournalPath(p)); err == nil {
		v.journal = info.Size()
	}
	if info, err := os.Stat(p.State(handoff.ConfigFile)); err == nil {
		v.config = info.ModTime().UnixNano()
	}
	// A plan's files follow the journal, each by a rename in the plan's folder.
	folders, _ := os.ReadDir(p.State(handoff.PlansDir))
	for _, folder := range folders {
		if info, err := folder.Info(); err == nil {
			v.plans = max(v.plans, info.ModTime().UnixNano())
		}
	}
	return v
}

func (f *feed) snapshot() *snapshot {
	plans, err := f.plans()
	return &snapshot{
		Status: status.Of(f.team, f.ledger, f.now()), team: f.team, questions: slices.Clone(f.ledger.Questions),
		plans: slices.DeleteFunc(plans, func(v plan.View) bool { return !v.Open }), err: err,
	}
}

// plans reads the plans' files only if they have changed.
func (f *feed) plans() (_ []plan.View, err error) {
	if f.runsOf == 0 || f.runsOf != f.seen.plans {
		// File times are coarse, so a recent one may come to stand for a later change too.
		settled := time.Since(time.Unix(0, f.seen.plans)) > burst
		f.runsOf = 0
		if f.runs, err = plan.Current(f.team.Project); err != nil {
			return nil, err
		}
		if settled {
			f.runsOf = f.seen.plans
		}
	}
	return plan.ViewsOf(f.team.Project, f.runs, f.ledger, f.now())
}

// run shows a new snapshot after each change.
func (f *feed) run(ctx context.Context, show func(*snapshot)) {
	var events <-chan fsnotify.Event
	var failures <-chan error
	if watcher, err := fsnotify.NewWatcher(); err == nil { // without events, recheck is enough
		defer watcher.Close()
		_ = watcher.Add(filepath.Dir(ledger.JournalPath(f.team.Project)))
		events, failures = watcher.Events, watcher.Errors
	}
	ticker := time.NewTicker(recheck)
	defer ticker.Stop()
	for {
		if v := f.version(); v != f.seen {
			err := f.catchUp(v)
			s := f.snapshot()
			s.err = cmp.Or(err, s.err)
			show(s)
			time.Sleep(burst)
		}
		select {
		case <-ctx.Done():
			return
		case <-events:
		case <-failures: //nolint:errcheck // lost events, so it is time to look
		case <-ticker.C:
		}
	}
}

func (f *feed) catchUp(v version) error {
	p := f.team.Project
	if v.config != f.seen.config || v.running != f.seen.running || v.journal < f.seen.journal { // started again, or reset
		team, err := handoff.LoadTeam(p)
		if err != nil {
			return err
		}
		l, err := ledger.Read(p)
		if err != nil {
			return err
		}
		f.team, f.ledger = team, l
	}
	f.seen = v
	return f.ledger.Follow(p, nil)
}
