// Command swarm-scan looks for secrets and syntax errors on behalf of swarm.
package main

import (
	"fmt"
	"os"

	"swarmforge/handoff/gates/scan/analyze"
)

func main() {
	if len(os.Args) > 1 {
		fmt.Fprintln(os.Stderr, "swarm-scan is run by swarm and takes no arguments; try: swarm check")
		os.Exit(2)
	}
	if err := analyze.Serve(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
