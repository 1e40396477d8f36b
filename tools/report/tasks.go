package report

import (
	"cmp"
	"slices"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/git"
	"swarmforge/internal/journal"
	"swarmforge/internal/project"
	"swarmforge/internal/text"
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

// follow adds an event to the story of its task.
func (h *history) follow(e journal.Event) {
	t := h.tasks[e.Task]
	switch e.Type {
	case journal.Delivered, journal.Held:
		if e.Commit == "" || e.Task == "" || e.Kind == handoff.Copy {
			return
		}
		if t == nil {
			t = &Task{Name: e.Task, Began: e.Time}
			h.tasks[e.Task] = t
		}
		t.Outcome, t.Last = string(journal.Ended), e.Time
		t.add(e.From, e.Commits)
		if e.Type == journal.Delivered {
			h.count(t, e)
		}
	case journal.Landed, journal.Cancelled:
		if t != nil {
			t.Outcome, t.Last = string(e.Type), e.Time
		}
	case journal.Completed:
		if t != nil && ledger.IsWork(e.Kind) {
			t.Last = e.Time
		}
	}
}

func (h *history) count(t *Task, delivered journal.Event) {
	if t.Hops++; delivered.Kind == handoff.Rework {
		t.Returned++
	}
	if !delivered.Time.Before(h.since) {
		h.handoffs++
	}
}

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

func (r *Report) addTasks(past *history, open []status.Task, used []tokens.Row, end time.Time) {
	for _, o := range open {
		if t := past.tasks[o.Name]; t != nil {
			t.Outcome, t.Role, t.Last = o.Stage, o.Role, end
		}
	}
	for _, row := range used {
		if t := past.tasks[row.Task]; t != nil {
			t.Used = row.Totals
		}
	}
	for _, t := range past.tasks {
		if t.Role == "" && t.Last.Before(past.since) {
			continue
		}
		if r.Tasks = append(r.Tasks, t); t.Outcome == string(journal.Landed) {
			r.Landed++
		}
	}
	slices.SortFunc(r.Tasks, func(a, b *Task) int {
		return cmp.Or(b.Last.Compare(a.Last), a.Began.Compare(b.Began), cmp.Compare(a.Name, b.Name))
	})
	r.Begun, r.Handoffs, r.Tasks = len(r.Tasks), past.handoffs, r.Tasks[:min(len(r.Tasks), mostTasks)]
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
