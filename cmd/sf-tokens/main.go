// Command sf-tokens counts the tokens that each role has used.
package main

import "swarmforge/cmd/internal/cli"

func main() { cli.Main("sf-tokens") }
