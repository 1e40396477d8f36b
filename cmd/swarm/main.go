// Command swarm runs a team of coding agents on one repository.
package main

import "swarmforge/cmd/internal/cli"

func main() { cli.Main("swarm") }
