package plan

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"swarmforge/handoff"
	"swarmforge/internal/durable"
	"swarmforge/internal/project"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
)

// The files of a run, in a folder named after its plan. The daemon writes them.
const (
	CharterFile  = "charter.json"
	ProgressFile = "progress.json"
)

// Path returns a file of the named plan's run.
func Path(p project.Project, name, file string) string { return p.State(handoff.PlansDir, name, file) }

// Runs returns the project's plans, oldest first.
func Runs(p project.Project) ([]*Run, error) {
	entries, err := os.ReadDir(p.State(handoff.PlansDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var runs []*Run
	for _, e := range entries {
		if r, failure := Load(p, e.Name()); r != nil {
			runs = append(runs, r)
		} else {
			err = errors.Join(err, failure)
		}
	}
	slices.SortStableFunc(runs, func(a, b *Run) int { return a.Started.Compare(b.Started) })
	return runs, err
}

// Load returns the run of the plan with exactly that name, or nil.
func Load(p project.Project, name string) (*Run, error) {
	if !IsName(name, MaxName) {
		return nil, nil
	}
	r := &Run{Progress: Progress{Records: map[string]*Record{}}}
	if err := durable.ReadJSON(Path(p, name, CharterFile), &r.Charter); err != nil {
		return nil, unlessMissing(err)
	}
	if err := unlessMissing(durable.ReadJSON(Path(p, name, ProgressFile), &r.Progress)); err != nil {
		return nil, err
	}
	return r, nil
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Pick returns the named run. Without a name it is the only open one, or else
// the last to have started.
func Pick(runs []*Run, name string) (*Run, error) {
	var all, open []string
	for _, r := range runs {
		if all = append(all, r.Plan.Name); r.Closed == "" {
			open = append(open, r.Plan.Name)
		}
	}
	switch name = fold(name); {
	case len(runs) == 0:
		return nil, refusal.Errorf("no plan was started; write one with `swarm plan draft GOAL`")
	case name != "":
	case len(open) > 1:
		return nil, refusal.Errorf("name one of the open plans: %s", text.List(open, 12))
	case len(open) == 1:
		name = open[0]
	default:
		name = all[len(all)-1]
	}
	if i := slices.Index(all, name); i >= 0 {
		return runs[i], nil
	}
	return nil, refusal.Errorf("no plan is named %.40q%s", name, text.Suggest(name, all))
}

// Reservation is files that a role took beyond those of a brief.
type Reservation struct {
	// Holder is the plan's task that the role had in process, or else the role.
	Holder  string    `json:"holder"`
	Rule    string    `json:"rule"`
	Shared  bool      `json:"shared,omitempty"`
	Expires time.Time `json:"expires"`
}

// ReservationsPath returns the file in which the daemon keeps the reservations.
func ReservationsPath(p project.Project) string { return p.State("reservations.json") }

// Reservations returns those that have not expired.
func Reservations(p project.Project, now time.Time) ([]Reservation, error) {
	var all []Reservation
	err := unlessMissing(durable.ReadJSON(ReservationsPath(p), &all))
	return slices.DeleteFunc(all, func(r Reservation) bool { return !r.Expires.After(now) }), err
}

// SplitName returns the plan and the id in the name of a plan's task.
func SplitName(task string) (plan, id string) {
	plan, id, _ = strings.Cut(task, "/")
	return plan, id
}
