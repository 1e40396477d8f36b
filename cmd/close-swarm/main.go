// Command close-swarm stops a project's swarm.
package main

import "swarmforge/cmd/internal/cli"

func main() { cli.Main("close-swarm") }
