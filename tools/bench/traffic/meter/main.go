// Command meter prints a traffic.Comparison as JSON. It is a program of its own
// because it runs without a network, which other benchmarks need.
package main

import (
	"encoding/json"
	"flag"
	"log"
	"os"

	"swarmforge/internal/realcli"
	"swarmforge/tools/bench/traffic"
)

func main() {
	realcli.Isolate()
	tasks := flag.Int("tasks", 20, "how many tasks to run in each way")
	flag.Parse()
	c, err := traffic.Compare(*tasks)
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(c)
	}
	if err != nil {
		log.Fatal(err)
	}
}
