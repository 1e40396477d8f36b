package main

import (
	"encoding/json"
	"fmt"

	"swarmforge/internal/run"
	"swarmforge/internal/testbed"
	"swarmforge/tools/bench/traffic"
)

func benchTraffic(b *bench) error {
	checkout, err := testbed.Checkout()
	if err != nil {
		return err
	}
	out, err := run.Cmd{Args: []string{"go", "run", "./tools/bench/traffic/meter"}, Dir: checkout}.Output()
	if err != nil {
		return err
	}
	var c traffic.Comparison
	if err := json.Unmarshal([]byte(out), &c); err != nil {
		return err
	}
	ours, theirs := sum(c.Ours), sum(c.SwarmForge)
	first, last := c.Ours[0], c.Ours[len(c.Ours)-1]
	share := func(what string, part, whole int, most float64) {
		ratio, goal := float64(part)/float64(whole), ""
		if most > 0 {
			goal = fmt.Sprintf("at most %.2f×", most)
		}
		b.report(what, fmt.Sprintf("%d against %d, %.2f×", part, whole, ratio), goal, ratio <= most)
	}
	share(fmt.Sprintf("protocol requests in %d tasks, against SwarmForge's way", len(c.Ours)), ours.Protocol, theirs.Protocol, 1.0/3)
	share("all requests", ours.Requests, theirs.Requests, 0)
	share("KB sent", ours.Bytes>>10, theirs.Bytes>>10, 0.25)
	share("KB of the last task, against the first", last.Bytes>>10, first.Bytes>>10, 1.1)
	share("the same without the first role", (last.Bytes-last.FirstRole)>>10, (first.Bytes-first.FirstRole)>>10, 0)
	share("the same in SwarmForge's way, all roles", c.SwarmForge[len(c.SwarmForge)-1].Bytes>>10, c.SwarmForge[0].Bytes>>10, 0)
	return nil
}

func sum(tasks []traffic.Task) (total traffic.Task) {
	for _, t := range tasks {
		total.Requests, total.Protocol, total.Bytes = total.Requests+t.Requests, total.Protocol+t.Protocol, total.Bytes+t.Bytes
	}
	return total
}
