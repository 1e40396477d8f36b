// Command bench measures swarm beside its floors and its peers, in one run, and
// says which goals hold. docs/benchmarks.md gives the methods.
//
//	go run ./tools/bench [-run REGEXP]
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"time"

	"swarmforge/internal/testbed"
	"swarmforge/tools/tokens/fakelog"
)

// A benchmark measures one area on a scratch machine of its own.
type benchmark struct {
	name string
	run  func(*bench) error
}

var benchmarks = []benchmark{
	{"first-run", benchFirstRun}, {"latency", benchWake}, {"launch", benchLaunch}, {"burst", benchBurst}, {"output", benchOutput},
	{"idle", benchIdle}, {"dashboard", benchDashboard}, {"traffic", benchTraffic}, {"gates", benchGates},
	{"plan-check", planCheck}, {"plan-workers", planWorkers}, {"plan-big", benchBigPlan},
	{"memory", benchMemory}, {"map", benchMap}, {"scale", benchScale},
	{"tokens-200MB-dense", benchTokens(fakelog.Dense, 200)}, {"tokens-200MB-sparse", benchTokens(fakelog.Sparse, 200)},
	{"tokens-2000MB-dense", benchTokens(fakelog.Dense, 2000)}, {"tokens-2000MB-sparse", benchTokens(fakelog.Sparse, 2000)},
}

func main() {
	if os.Getenv(peakVar) != "" {
		os.Exit(printPeak(os.Args[1:]))
	}
	only := flag.String("run", "", "run only the benchmarks whose names match this")
	flag.Parse()
	pattern, err := regexp.Compile(*only)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	fmt.Printf("%s/%s, %d cores, %s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	missed := 0
	for _, bm := range benchmarks {
		if !pattern.MatchString(bm.name) {
			continue
		}
		fmt.Printf("\n%s\n", bm.name)
		b, start := &bench{}, time.Now()
		if err := b.inBed(bm.run); err != nil {
			fmt.Println("  FAILED:", err)
			b.missed++
		}
		missed += b.missed
		fmt.Printf("  (%v)\n", time.Since(start).Round(time.Second))
	}
	if missed > 0 {
		fmt.Printf("\nGoals that do not hold: %d\n", missed)
		os.Exit(1)
	}
	fmt.Println("\nEvery goal holds.")
}

// bench is a scratch machine, and the tally of what was measured on it.
type bench struct {
	*testbed.Bed
	missed int
}

// inBed runs f with a new bed in place of b's own. It lies in the checkout,
// since the system's temp folder may be in memory, where fsync costs nothing.
func (b *bench) inBed(f func(*bench) error) error {
	bin, err := testbed.Bin()
	if err != nil {
		return err
	}
	work, err := os.MkdirTemp(filepath.Dir(bin), "bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	bed, err := testbed.Open(work)
	if err != nil {
		return err
	}
	inner := &bench{Bed: bed}
	err = errors.Join(f(inner), bed.Close())
	b.missed += inner.missed
	return err
}
