package gates

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"swarmforge/constitution"
	"swarmforge/handoff/gates/change"
	"swarmforge/handoff/gates/scan"
	"swarmforge/internal/git"
)

// check is one run of the gates.
type check struct {
	Request
	repo  git.Repo
	set   *change.Set
	files []*file
	store store
	// handoff is unset when only the commands run, on a commit that is nobody's work.
	handoff bool

	mu      sync.Mutex
	results map[string]Result
	secrets []string // values to mask
}

func judge(r Request, handoff bool) (*Report, error) {
	start := time.Now()
	if err := r.Settings.Validate(); err != nil {
		return nil, err
	}
	c := &check{Request: r, repo: git.Repo{Dir: r.Dir}, handoff: handoff, results: map[string]Result{}}
	if c.Started == nil {
		c.Started = scan.Start(r.Scanner, ScanTimeout)
		defer c.Started.Close()
	}

	report, err := c.read()
	if err != nil {
		return nil, err
	}
	var wg sync.WaitGroup
	var commandErr, exportErr error
	wg.Go(func() { report.Left, commandErr = c.runCommands() })
	if handoff {
		wg.Go(c.runScanner)
		wg.Go(func() { report.Exports, exportErr = c.exports() })
		c.runScans()
	}
	wg.Wait()
	if err := errors.Join(commandErr, exportErr); err != nil {
		return nil, err
	}
	c.describe(report)
	report.Duration = time.Since(start)
	return report, c.publish(report)
}

// read finds the role's work and starts its report.
func (c *check) read() (report *Report, err error) {
	if c.store, err = openStore(c.StateDir); err != nil {
		return nil, err
	}
	head, own := cmp.Or(c.Commit, "HEAD"), c.Own
	var parent string
	if c.Uncommitted {
		var snapshot string
		if snapshot, parent, err = c.snapshot(); err != nil {
			return nil, fmt.Errorf("read the uncommitted work: %w", err)
		}
		if snapshot != "" {
			head, own = snapshot, append(slices.Clone(own), snapshot)
		}
	}
	if c.set, err = change.Read(c.repo, head, own); err != nil {
		return nil, err
	}
	if c.Note != "" {
		c.set.Additions = append(c.set.Additions, change.Message("", c.Note))
	}
	c.files = classify(c.set, c.Settings.Ignore)
	report = &Report{Commit: cmp.Or(parent, c.set.Commit), Tree: c.set.Tree, Uncommitted: parent != ""}
	return report, c.store.enter(c.set.Tree)
}

// run runs one gate unless it is off, and records and returns its result.
func (c *check) run(name string, mode constitution.GateMode, gate func() Result) Result {
	r := Result{Name: name, Mode: mode, Status: Off}
	if mode != constitution.GateOff {
		start := time.Now()
		r = gate()
		r.Name, r.Mode, r.Duration = name, mode, cmp.Or(r.Duration, time.Since(start))
		r.Status, r.Digest = r.verdict(), r.digest()
		if r.Status == Failed && c.excuses(r) {
			r.Status = Overridden
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.results[name] = r
	return r
}

// runScans runs the scans that need no other program.
func (c *check) runScans() {
	mode := c.Settings.Mode
	c.run("conflicts", mode.Conflicts, c.conflicts)
	c.run("ownership", mode.Ownership, c.ownership)
	if len(c.Files) > 0 {
		c.run("files", mode.Files, c.briefFiles)
	}
	c.run("placeholders", mode.Placeholders, c.placeholders)
	c.run("risky", riskyMode(c.Settings), c.risky)
	c.run("budget", mode.Budget, c.budget)
	if c.Settings.Reviews() {
		c.run("review", mode.Review, func() Result { return found(c.Review) })
	}
}

// describe fills in the results and what the next role should know.
func (c *check) describe(report *Report) {
	ran := false
	for _, name := range Names(c.Settings) {
		if r, ok := c.results[name]; ok {
			report.Gates = append(report.Gates, r)
			report.Reused, ran = report.Reused || r.Reused, ran || r.key != "" && !r.Reused
		}
	}
	report.Reused = report.Reused && !ran
	for _, f := range c.files {
		report.Diff.Files++
		report.Diff.Added += f.Added
		report.Diff.Removed += f.Removed
		report.Diff.Paths = append(report.Diff.Paths, f.Path)
		if why := f.unscanned(); why != "" {
			report.Unscanned = append(report.Unscanned, Finding{File: f.Path, Reason: why})
		}
	}
	report.Security = c.securityReasons()
}
