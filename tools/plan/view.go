package plan

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/git"
	"swarmforge/internal/project"
	"swarmforge/internal/text"
	"swarmforge/tools/plan/claim"
)

// View is a plan as `swarm plan show`, the dashboard and the report show it.
type View struct {
	Name    string    `json:"name"`
	Goal    string    `json:"goal"`
	Branch  string    `json:"branch"`
	Stage   Stage     `json:"stage"`
	Open    bool      `json:"open"` // not merged, sent for review or dropped
	Remark  string    `json:"remark,omitempty"`
	Started time.Time `json:"started"`
	Landed  int       `json:"landed"`
	Tasks   []Item    `json:"tasks"`
	// Dropped are the tasks that the person took out.
	Dropped []Task `json:"dropped,omitempty"`
}

// Item is one task of a View.
type Item struct {
	Task
	Record
	// Name is what other commands call it.
	Name string `json:"name"`
	// At is who has it now, if it runs.
	At string `json:"at,omitempty"`
	// Blockers say what it waits for.
	Blockers []string `json:"blockers,omitempty"`
}

// Views returns each of the project's plans, oldest first. It runs no program.
func Views(p project.Project, l *ledger.Ledger, now time.Time) ([]View, error) {
	runs, err := Runs(p)
	if err != nil {
		return nil, err
	}
	return ViewsOf(p, runs, l, now)
}

// ViewsOf is Views for runs that have been read, among which are all open ones.
func ViewsOf(p project.Project, runs []*Run, l *ledger.Ledger, now time.Time) ([]View, error) {
	if len(runs) == 0 {
		return nil, nil
	}
	reserved, err := Reservations(p, now)
	views := make([]View, len(runs))
	holds := Holds(runs, reserved)
	for i, r := range runs {
		views[i] = r.View(l, holds)
	}
	return views, err
}

// Holds returns the files that are not free.
func Holds(runs []*Run, reserved []Reservation) []Hold {
	var holds []Hold
	for _, r := range runs {
		if r.Closed == "" {
			holds = append(holds, NewSchedule(r).Holds()...)
		}
	}
	for _, r := range reserved {
		holds = append(holds, r.Hold())
	}
	return holds
}

// View returns the run as it is shown.
func (r *Run) View(l *ledger.Ledger, holds []Hold) View {
	p := &r.Plan
	v := View{Name: p.Name, Branch: handoff.PlanBranch(p.Name), Stage: r.Stage(), Open: r.Closed == "", Started: r.Started, Dropped: r.Dropped}
	if len(p.Tasks) == 0 && r.Proposal != nil {
		p, v.Remark = &r.Proposal.Plan, r.Proposal.Remark
	} else if r.Proposed() != nil {
		v.Remark = "An edit is not in force yet."
	}
	v.Goal, v.Tasks = p.Goal, make([]Item, len(p.Tasks))
	holders, phase, blocked := holdersOf(l), r.Phase(), r.Blocked()
	for i, t := range p.Tasks {
		it := Item{Task: t, Name: p.TaskName(t.ID), State: Waiting}
		if record := r.Records[t.ID]; record != nil {
			it.Record = *record
		}
		switch after := slices.DeleteFunc(slices.Clone(t.After), func(id string) bool { return !r.unlanded(id) }); {
		case it.State == Landed:
			v.Landed++
		case it.State == Running:
			it.At = cmp.Or(holders[it.Name], it.Worker)
		case it.State != Waiting:
		case blocked[t.ID] != "":
			it.State, it.Blockers = Blocked, []string{blocked[t.ID]}
		case len(after) > 0:
			it.Blockers = after
		case t.Phase != phase && phase != 0:
			it.Blockers = []string{fmt.Sprint("phase ", phase)}
		case v.Stage == Underway:
			if holder := Holder(holds, claim.New(r.Sites, t.Files...)); holder != "" {
				it.Blockers = []string{"the files of " + holder}
			}
		}
		v.Tasks[i] = it
	}
	slices.SortStableFunc(v.Tasks, func(a, b Item) int { return a.Phase - b.Phase })
	return v
}

// holdersOf returns who has each open task.
func holdersOf(l *ledger.Ledger) map[string]string {
	holders := map[string]string{}
	for _, role := range slices.Sorted(maps.Keys(l.Roles)) {
		for _, m := range l.Roles[role].Mail {
			if ledger.IsWork(m.Kind) {
				holders[m.Task] = role
			}
		}
	}
	for _, h := range l.Held {
		holders[h.Task] = "the " + handoff.Person
	}
	return holders
}

// Blocked returns, for each task that cannot start until a failed one has
// landed, the id of that one.
func (r *Run) Blocked() map[string]string {
	blocked, followers := map[string]string{}, map[string][]string{}
	for _, t := range r.Plan.Tasks {
		for _, id := range t.After {
			followers[id] = append(followers[id], t.ID)
		}
	}
	var block func(id, cause string)
	block = func(id, cause string) {
		if blocked[id] == "" && r.State(id) == Waiting {
			blocked[id] = cause
			for _, next := range followers[id] {
				block(next, cause)
			}
		}
	}
	barred := math.MaxInt // the phases after this one are blocked already
	for _, failed := range r.Plan.Tasks {
		if r.State(failed.ID) != Failed {
			continue
		}
		for _, id := range followers[failed.ID] {
			block(id, failed.ID)
		}
		if failed.Phase >= barred {
			continue
		}
		barred = failed.Phase
		for _, t := range r.Plan.Tasks {
			if t.Phase > barred {
				block(t.ID, failed.ID)
			}
		}
	}
	return blocked
}

// Print writes the plan as a Markdown checklist.
func (v View) Print(w io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s: %s\n\n%s; %d of %d landed on `%s`.\n", v.Name, text.Line(v.Goal), v.Stage, v.Landed, len(v.Tasks), v.Branch)
	if v.Remark != "" {
		fmt.Fprintln(&b, text.Line(v.Remark))
	}
	for i, it := range v.Tasks {
		if i == 0 || v.Tasks[i-1].Phase != it.Phase {
			fmt.Fprintf(&b, "\n## Phase %d\n\n", it.Phase)
		}
		fmt.Fprintln(&b, it.Checkbox())
	}
	if dropped := v.Omissions(); dropped != "" {
		fmt.Fprintf(&b, "\n%s\n", dropped)
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// Foremost returns up to n tasks, with those that matter now first.
func (v View) Foremost(n int) []Item {
	order := []State{Failed, Running, Waiting, Blocked, Landed}
	items := slices.SortedStableFunc(slices.Values(v.Tasks), func(a, b Item) int {
		return slices.Index(order, a.State) - slices.Index(order, b.State)
	})
	return items[:min(len(items), n)]
}

// Omissions returns a sentence that names the dropped tasks, or "".
func (v View) Omissions() string {
	if len(v.Dropped) == 0 {
		return ""
	}
	return "Dropped, and not done: " + text.List((&Plan{Tasks: v.Dropped}).ids(), 20) + "."
}

// Checkbox returns the task's line of a Markdown checklist.
func (it Item) Checkbox() string {
	mark := " "
	if it.State == Landed {
		mark = "x"
	}
	return fmt.Sprintf("- [%s] %s: %s (%s)", mark, it.ID, text.Cut(text.Line(it.Change), 120), it.Status())
}

// Status says in a few words where the task stands and what it has been through.
func (it Item) Status() string {
	s := string(it.State)
	switch {
	case it.State == Landed:
		s += " at " + git.Short(it.Commit)
	case it.State == Running:
		s = "with " + it.At
	case it.State == Failed:
		s += ": " + text.Cut(text.Line(it.Reason), 200)
	case it.State == Blocked:
		s += " by " + it.Blockers[0]
	case len(it.Blockers) > 0:
		s += " for " + text.List(it.Blockers, 5)
	}
	if it.Attempts > 1 {
		s += ", " + Count(it.Attempts, "attempt")
	}
	if it.Returns > 0 {
		s += ", sent back " + Count(it.Returns, "time")
	}
	return s
}
