package plan

import (
	"errors"
	"io/fs"
	"os"
	"slices"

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
	// ClosedFile is empty. It spares readers the charter of a plan that is over.
	ClosedFile = "closed"
)

// Path returns a file of the named plan's run.
func Path(p project.Project, name, file string) string { return p.State(handoff.PlansDir, name, file) }

// Runs returns the project's plans, oldest first.
func Runs(p project.Project) ([]*Run, error) { return load(p, func(string) bool { return true }) }

// Current returns those without a ClosedFile, which are all that are open, and any
// whose closing a crash cut short.
func Current(p project.Project) ([]*Run, error) {
	return load(p, func(name string) bool {
		_, err := os.Stat(Path(p, name, ClosedFile))
		return err != nil
	})
}

func load(p project.Project, wanted func(name string) bool) ([]*Run, error) {
	entries, err := os.ReadDir(p.State(handoff.PlansDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var runs []*Run
	for _, e := range entries {
		if !wanted(e.Name()) {
			continue
		}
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
	r := &Run{Records: map[string]*Record{}}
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
