package report

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"swarmforge/handoff/ledger"
	"swarmforge/internal/git"
	"swarmforge/internal/journal"
	"swarmforge/internal/project"
	"swarmforge/internal/text"
	"swarmforge/tools/evidence"
	"swarmforge/tools/status"
	"swarmforge/tools/tokens"
)

const (
	// mostTasks is how many tasks are told in full, and mostCommits how many of
	// the latest commits of each.
	mostTasks   = 200
	mostCommits = 30
)

// Task is all that happened under one name.
type Task struct {
	Name string
	// Outcome is landed, cancelled or ended, or the stage of an open task.
	Outcome string
	// Role has an open task.
	Role           string
	Began, Last    time.Time
	Hops, Returned int
	Used           tokens.Totals
	// Commits are oldest first, and follow the Earlier ones that are left out.
	Commits []Commit
	Earlier int
	Proof   Proof
}

// Took returns the time from the task's first handoff to its end, or to the report's.
func (t *Task) Took() time.Duration { return t.Last.Sub(t.Began) }

// Commit is one that a role made for a task.
type Commit struct{ Hash, Role, Subject string }

// Short returns the hash as other views show it.
func (c Commit) Short() string { return git.Short(c.Hash) }

func (t *Task) add(role string, hashes []string) {
	for _, hash := range hashes {
		if git.IsHash(hash) && !slices.ContainsFunc(t.Commits, func(c Commit) bool { return c.Hash == hash }) {
			t.Commits = append(t.Commits, Commit{Hash: hash, Role: role})
		}
	}
	if over := len(t.Commits) - mostCommits; over > 0 {
		t.Commits, t.Earlier = t.Commits[over:], t.Earlier+over
	}
}

// addTasks counts the tasks and handoffs since a time, and picks the tasks to show.
func (r *Report) addTasks(past *history, open []status.Task, since, end time.Time) {
	stages := map[string]status.Task{}
	for _, o := range open {
		if t := past.task(o.Name); t != nil {
			t.Outcome, t.Last, stages[o.Name] = "", end.UnixMilli(), o
		}
	}
	from := since.UnixMilli()
	count := func(times []int64) (n int) {
		for _, at := range times {
			if at >= from {
				n++
			}
		}
		return n
	}
	latest := slices.DeleteFunc(slices.Clone(past.Tasks), func(t brief) bool { return t.Outcome != "" && t.Last < from })
	r.Handoffs, r.Landed = count(past.Handoffs), count(past.Landed)
	r.Begun = r.Landed + count(past.Unlanded) + len(latest)
	for _, t := range latest {
		if t.Outcome == journal.Landed {
			r.Landed++
		}
	}
	slices.SortFunc(latest, latestFirst)
	for _, t := range latest[:min(len(latest), mostTasks)] {
		r.Tasks = append(r.Tasks, &Task{
			Name: t.Name, Outcome: cmp.Or(string(t.Outcome), stages[t.Name].Stage), Role: stages[t.Name].Role,
			Began: time.UnixMilli(t.Began), Last: time.UnixMilli(t.Last), Hops: t.Hops, Returned: t.Returned,
		})
	}
}

func (r *Report) byName() map[string]*Task {
	shown := map[string]*Task{}
	for _, t := range r.Tasks {
		shown[t.Name] = t
	}
	return shown
}

// addDetails gives the tasks that are shown their commits and their evidence.
func (r *Report) addDetails(p project.Project) error {
	shown := r.byName()
	names := slices.AppendSeq([]string{}, maps.Keys(shown))
	events, _, err := journal.Last(ledger.JournalPath(p), math.MaxInt, journal.Query{Tasks: names})
	for _, e := range events {
		if handsOn(e) || e.Type == journal.Landed { // in a plan, the last role hands on to no role
			shown[e.Task].add(e.From, e.Commits)
		}
	}
	return errors.Join(err, r.addCommits(p), r.addEvidence(p, evidence.NewestIn(events)))
}

// addCommits asks git once for the subjects of all the commits that are shown.
func (r *Report) addCommits(p project.Project) error {
	var hashes []string
	for _, t := range r.Tasks {
		for _, c := range t.Commits {
			hashes = append(hashes, c.Hash)
		}
	}
	if len(hashes) == 0 {
		return nil
	}
	commits, err := git.Repo{Dir: p.Root}.Log(append([]string{"--no-walk=unsorted"}, hashes...)...)
	subjects := map[string]string{}
	for _, c := range commits {
		subjects[c.Hash], subjects[git.Short(c.Hash)] = c.Subject(), c.Subject()
	}
	for _, t := range r.Tasks {
		for i, c := range t.Commits {
			t.Commits[i].Subject = text.Cut(subjects[c.Hash], 120)
		}
	}
	return err
}
