// Command sf-queue shows each role's mail.
package main

import "swarmforge/cmd/internal/cli"

func main() { cli.Main("sf-queue") }
