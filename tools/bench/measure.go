package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// report prints one figure and its goal, which is "" if it has none.
func (b *bench) report(what, measured, goal string, holds bool) {
	verdict := "ok"
	switch {
	case goal == "":
		verdict = ""
	case !holds:
		verdict = "MISSED"
		b.missed++
	}
	fmt.Println(strings.TrimRight(fmt.Sprintf("  %-58s %-34s %-18s %s", what, measured, goal, verdict), " "))
}

// within reports a time whose goal is a limit.
func (b *bench) within(what string, took, limit time.Duration) {
	b.report(what, ms(took), "under "+ms(limit), took < limit)
}

// nearFloor reports a time whose goal is at most so many times a floor.
func (b *bench) nearFloor(what string, took, floor time.Duration, times float64) {
	ratio := float64(took) / float64(floor)
	b.report(what, fmt.Sprintf("%s, %.2f× %s", ms(took), ratio, ms(floor)), fmt.Sprintf("at most %g×", times), ratio <= times)
}

// aheadOf reports a time whose goal is so many times quicker than another.
func (b *bench) aheadOf(what string, took, other time.Duration, times float64) {
	ratio := float64(other) / float64(took)
	b.report(what, fmt.Sprintf("%s against %s, %.1f×", ms(took), ms(other), ratio), fmt.Sprintf("at least %g×", times), ratio >= times)
}

func ms(d time.Duration) string {
	switch {
	case d >= 10*time.Second, d >= time.Second && d%time.Second == 0:
		return fmt.Sprintf("%.3g s", d.Seconds())
	case d >= 100*time.Millisecond:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.3g ms", float64(d)/float64(time.Millisecond))
}

func median(samples []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(samples))[len(samples)/2]
}

// timed returns the median time of n calls of f.
func timed(n int, f func() error) (time.Duration, error) {
	samples := make([]time.Duration, n)
	for i := range samples {
		start := time.Now()
		if err := f(); err != nil {
			return 0, err
		}
		samples[i] = time.Since(start)
	}
	return median(samples), nil
}
