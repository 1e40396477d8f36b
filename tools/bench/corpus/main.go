// Command corpus measures how often the default gates block published code.
// It adds each pinned package to an empty repository in one commit, and counts
// every file with a blocking finding as wrongly blocked.
//
//	go run ./tools/bench/corpus [-set tuning|held-out] [-v]
package main

import (
	_ "embed"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"swarmforge/constitution"
	"swarmforge/handoff/gates"
	"swarmforge/handoff/gates/scan"
	"swarmforge/internal/git"
	"swarmforge/internal/run"
)

//go:embed packages.txt
var packages string

// goal is the percentage of files that must not be reached.
const goal = 1.0

type tally struct{ files, blocked int }

func (t tally) percent() float64 { return 100 * float64(t.blocked) / float64(max(t.files, 1)) }

func (t tally) String() string {
	return fmt.Sprintf("%4d of %5d files blocked  %5.2f%%", t.blocked, t.files, t.percent())
}

func main() {
	only := flag.String("set", "", "measure only this set: tuning or held-out")
	verbose := flag.Bool("v", false, "print the first blocking finding of each file")
	flag.Parse()
	if err := measure(*only, *verbose); err != nil {
		fmt.Fprintln(os.Stderr, "corpus:", err)
		os.Exit(1)
	}
}

func measure(only string, verbose bool) error {
	scratch, err := os.MkdirTemp("", "swarm-corpus-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	scanner := filepath.Join(scratch, scan.Program)
	if err := (run.Cmd{Args: []string{"go", "build", "-o", scanner, "swarmforge/cmd/swarm-scan"}}).Run(); err != nil {
		return err
	}

	sets := map[string]tally{}
	for line := range strings.Lines(packages) {
		fields := strings.Fields(line)
		if len(fields) != 3 || only != "" && fields[0] != only {
			continue
		}
		set, registry, name := fields[0], fields[1], fields[2]
		files, blocked, err := judge(scratch, scanner, registry, name)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		fmt.Printf("%-9s %-45s %s\n", set, name, tally{files, len(blocked)})
		for _, file := range slices.Sorted(maps.Keys(blocked)) {
			if verbose {
				fmt.Printf("    %s:%d: %s\n", file, blocked[file].Line, blocked[file].Reason)
			}
		}
		sets[set] = tally{sets[set].files + files, sets[set].blocked + len(blocked)}
	}
	if len(sets) == 0 {
		return fmt.Errorf("no set is named %q; use tuning or held-out", only)
	}
	for _, set := range slices.Sorted(maps.Keys(sets)) {
		fmt.Printf("%-9s %-45s %s\n", set, "all", sets[set])
		if sets[set].percent() >= goal {
			err = fmt.Errorf("the set %s misses the goal of under %g%%", set, goal)
		}
	}
	return err
}

// judge returns how many files a package has, and why each blocked one is.
func judge(scratch, scanner, registry, name string) (int, map[string]gates.Finding, error) {
	dir, err := os.MkdirTemp(scratch, "package-")
	if err != nil {
		return 0, nil, err
	}
	defer os.RemoveAll(dir)
	repo := git.Repo{Dir: filepath.Join(dir, "repo"), Env: []string{"GIT_CONFIG_GLOBAL=" + os.DevNull}}
	if err := fetch(registry, name, dir, repo.Dir); err != nil {
		return 0, nil, err
	}
	for _, args := range [][]string{
		{"init", "--quiet"},
		{"add", "--force", "."},
		{"-c", "user.name=corpus", "-c", "user.email=corpus@localhost", "-c", "gc.auto=0", "commit", "--quiet", "-m", "Add"},
	} {
		if _, err := repo.Output(args...); err != nil {
			return 0, nil, err
		}
	}
	report, err := gates.Check(gates.Request{
		Dir: repo.Dir, Commit: "HEAD", Own: []string{"HEAD"},
		Settings: constitution.DefaultGates(), StateDir: dir, Scanner: scanner,
	})
	if err != nil {
		return 0, nil, err
	}
	blocked := map[string]gates.Finding{}
	for _, gate := range report.With(gates.Failed) {
		if gate.Omitted > 0 && !gate.Findings[len(gate.Findings)-1].Advisory {
			return 0, nil, fmt.Errorf("%s has more blocking findings than a report lists", gate.Name)
		}
		for _, f := range gate.Findings {
			if f.File == "" {
				return 0, nil, fmt.Errorf("%s: %s", gate.Name, f.Reason)
			}
			if _, seen := blocked[f.File]; !seen && !f.Advisory {
				blocked[f.File] = f
			}
		}
	}
	return report.Diff.Files, blocked, nil
}
