package gates

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"swarmforge/handoff/gates/coverage"
	"swarmforge/internal/durable"
)

// coverageFile is where the store keeps what the test command measured.
const coverageFile = "coverage.json"

// measured is a profile by repository path, or the reason why there is none.
type measured struct {
	Profile coverage.Profile `json:"profile"`
	Problem string           `json:"problem"`
}

// test runs the test command and keeps the coverage that it writes.
func (cs *commands) test(cmd command) (Result, error) {
	w, err := cs.place()
	if err != nil {
		return Result{}, err
	}
	names := []string{"coverage.out", "cover.out", "coverage/lcov.info", "lcov.info", "coverage.xml", "coverage/cobertura-coverage.xml"}
	set := cs.Settings.Coverage.File
	if set != "" {
		names = []string{set}
	}
	collect := make([]func() (string, error), len(names))
	for i, name := range names {
		collect[i] = watch(w.dir, name)
	}
	r := cs.shell(cmd, w)

	var m measured
	for i, name := range names {
		data, err := collect[i]()
		if err != nil && set != "" {
			m.Problem = err.Error()
		} else if err == nil && m.Profile == nil {
			if m.Profile, err = coverage.Parse(data); err != nil {
				m.Profile, m.Problem = nil, name+": "+err.Error()
			}
		}
	}
	if m.Profile != nil {
		entries, err := cs.set.All()
		if err != nil {
			return r, err
		}
		m.Profile = m.Profile.ByPath(slices.Collect(maps.Keys(entries)))
	}
	data, err := json.Marshal(m)
	if err != nil {
		return r, err
	}
	return r, durable.WriteCache(cs.store.path(coverageFile), data)
}

// coverage judges how many of the role's lines the tests ran.
func (c *check) coverage() Result {
	c.mu.Lock()
	test := c.results["test"].Status
	c.mu.Unlock()
	if test != Passed {
		return skipped("no passing test run")
	}
	var m measured
	data, err := os.ReadFile(c.store.path(coverageFile))
	if err == nil {
		err = json.Unmarshal(data, &m)
	}
	switch {
	case err != nil:
		return missing(err.Error())
	case m.Profile == nil && m.Problem != "":
		return missing(m.Problem)
	case m.Profile == nil:
		return skipped("the test command writes no coverage file")
	}

	var gaps []Finding
	var total, unrun int
	for _, f := range c.files {
		if !f.handwritten() || f.test {
			continue
		}
		var missed []int
		for i, line := range f.code().Masked {
			if hit, runs := m.Profile[f.Path][i+1]; runs && f.Owns(i+1) && strings.Trim(line, " \t{}()") != "" {
				if total++; !hit {
					missed = append(missed, i+1)
				}
			}
		}
		if unrun += len(missed); len(missed) > 0 {
			gaps = append(gaps, Finding{File: f.Path, Line: missed[0], Reason: count(len(missed), "changed line") + " not run", Fix: "add tests"})
		}
	}
	if total == 0 {
		return skipped("the coverage file holds none of the changed lines")
	}
	percent := 100 * float64(total-unrun) / float64(total)
	r := Result{Note: fmt.Sprintf("%d%% of %s ran (minimum %g%%)", int(percent), count(total, "changed line"), c.Settings.Coverage.Minimum)}
	if percent < c.Settings.Coverage.Minimum {
		r.Findings = gaps
	}
	return r
}
