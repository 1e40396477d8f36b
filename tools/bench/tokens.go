package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"swarmforge/internal/project"
	"swarmforge/internal/run"
	"swarmforge/internal/testbed"
	"swarmforge/tools/tokens/fakelog"
)

const (
	ccusageVersion = "20.0.24"
	// peakVar has this program run another and print its peak memory, since the
	// system tells that only for all of a process's children together.
	peakVar = "SWARM_BENCH_PEAK"
)

func benchTokens(shape fakelog.Shape, megabytes int64) func(*bench) error {
	return func(b *bench) error { return b.countTokens(shape, megabytes*1e6) }
}

func (b *bench) countTokens(shape fakelog.Shape, size int64) error {
	ccusage, err := installCcusage()
	if err != nil {
		return err
	}
	p := project.Project{Root: b.Project}
	var rows []project.Row
	var folders []string
	for _, role := range []string{"specifier", "coder", "refactorer", "architect"} {
		rows, folders = append(rows, project.Row{Role: role, Worktree: role, Dir: p.Worktree(role), Agent: "claude"}), append(folders, p.Worktree(role))
	}
	used, err := shape.Claude(filepath.Join(b.Work, "home", ".claude"), folders, size, 1)
	if err = errors.Join(err, p.MakeState(), p.WriteRoles(rows)); err != nil {
		return err
	}
	syscall.Sync() // or the first fsync would wait for the logs
	var want int64
	for _, u := range used {
		want += u.Total()
	}
	count := func(total string, cmd run.Cmd) func() error {
		return func() error {
			out, err := cmd.Output()
			if got := gjson.Get(out, total).Int(); err == nil && got != want {
				return fmt.Errorf("%s counts %d tokens, but the logs hold %d", cmd.Args[0], got, want)
			}
			return err
		}
	}
	ours := b.direct("sf-tokens", "--json")
	runs := []func() error{
		count("totals.totalTokens", b.direct(ccusage, "claude", "daily", "--offline", "--json")), count("total.total", ours), count("total.total", ours),
	}
	var took [3][]time.Duration // ccusage, a first count and a repeat, in turn
	for range 5 {
		for i, f := range runs {
			d, err := timed(1, f)
			if err != nil {
				return err
			}
			took[i] = append(took[i], d)
		}
		if err := os.RemoveAll(p.State("tokens")); err != nil {
			return err
		}
	}
	b.aheadOf("sf-tokens, first count, beside ccusage", median(took[1]), median(took[0]), 2)
	b.aheadOf("sf-tokens, repeat, beside ccusage", median(took[2]), median(took[0]), 10)

	self, err := os.Executable()
	if err != nil {
		return err
	}
	ours.Args, ours.Env = append([]string{self}, ours.Args...), []string{peakVar + "=1"}
	out, err := ours.Output()
	peak, unread := strconv.Atoi(strings.TrimSpace(out))
	if err = errors.Join(err, unread); err == nil {
		b.report("sf-tokens, peak memory of a first count", fmt.Sprint(peak, " MB"), "under 60 MB", peak < 60)
		var took time.Duration
		took, err = timed(5, b.line("swarm report --out -").Run)
		b.report("swarm report, after a count", ms(took), "", true)
	}
	return err
}

// printPeak runs a program, and prints the most megabytes that it held.
func printPeak(args []string) int {
	var usage syscall.Rusage
	if err := errors.Join(run.Cmd{Args: args}.Run(), syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	if runtime.GOOS == "darwin" { // it counts bytes, and Linux kilobytes
		usage.Maxrss >>= 10
	}
	fmt.Println(usage.Maxrss >> 10)
	return 0
}

// installCcusage returns ccusage's native program, so that node's start is not
// held against it.
func installCcusage() (string, error) {
	bin, err := testbed.Bin()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cmp.Or(os.Getenv("SWARM_TEST_CACHE"), filepath.Dir(bin)), "ccusage-"+ccusageVersion)
	arch := strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	program := filepath.Join(dir, "node_modules", "@ccusage", "ccusage-"+runtime.GOOS+"-"+arch, "bin", "ccusage")
	if _, err := os.Stat(program); err != nil {
		if err := (run.Cmd{Args: []string{"npm", "install", "--ignore-scripts", "--prefix", dir, "ccusage@" + ccusageVersion}}).Run(); err != nil {
			return "", fmt.Errorf("install ccusage: %w", err)
		}
	}
	return program, os.Chmod(program, 0o755)
}
