package cli

import (
	"encoding/json"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// view is something that a command shows, as text or as JSON.
type view interface{ Print(io.Writer) error }

// showing makes c a command that shows what read returns, and gives it --json.
func (a *app) showing(c *cobra.Command, read func(args []string) (view, error)) *cobra.Command {
	c.Flags().Bool("json", false, "print JSON")
	c.RunE = func(_ *cobra.Command, args []string) error {
		collectRarely()
		v, err := read(args)
		switch {
		case err != nil:
			return err
		case wantsJSON(c):
			return a.printJSON(v)
		}
		return v.Print(a.out)
	}
	return c
}

// collectRarely suits a command that reads much, prints it and exits.
func collectRarely() { debug.SetGCPercent(400) }

func wantsJSON(c *cobra.Command) bool {
	asJSON, _ := c.Flags().GetBool("json") // showing has declared it
	return asJSON
}

func (a *app) printJSON(v any) error {
	enc := json.NewEncoder(a.out)
	enc.SetIndent("", "  ")
	return enc.Encode(v)
}
