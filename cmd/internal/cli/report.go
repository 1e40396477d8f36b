package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
	"swarmforge/tools/report"
	"swarmforge/tools/tokens"
)

func reportCommand(a *app) *cobra.Command {
	var out, since string
	c := &cobra.Command{
		Use:     "report [DIR] --out FILE",
		Short:   "Write one HTML page with each role's timeline, the cost and the tasks",
		Example: "  swarm report --out report.html\n  swarm report --since today --out today.html",
		GroupID: watching,
		Args:    a.inFolder,
		RunE: func(c *cobra.Command, _ []string) (err error) {
			if out == "" {
				return misuse(c, errors.New("name the page's file with --out"))
			}
			o := report.Options{Now: a.now(), Getenv: a.getenv}
			if since != "" {
				if o.Since, err = tokens.ParseSince(since, o.Now); err != nil {
					return refusal.Errorf("%w", err)
				}
			}
			return a.writeReport(out, o)
		},
	}
	c.Flags().StringVarP(&out, "out", "o", "", "the file to write, or - for standard output")
	c.Flags().StringVar(&since, "since", "", "leave out what was over before a date, today, or an age such as 12h")
	return c
}

func (a *app) writeReport(path string, o report.Options) error {
	team, err := a.team()
	if err != nil {
		return err
	}
	collectRarely()
	r, err := report.Read(team, o)
	if err != nil {
		return err
	}
	if path == "-" {
		return r.WriteHTML(a.out)
	}
	var page bytes.Buffer
	if err := r.WriteHTML(&page); err != nil {
		return err
	}
	if err := os.WriteFile(path, page.Bytes(), 0o666); err != nil {
		return fmt.Errorf("write the report: %w", err)
	}
	fmt.Fprintln(a.out, "Wrote", text.Line(path))
	return nil
}
