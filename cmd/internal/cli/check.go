package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"swarmforge/constitution"
	"swarmforge/handoff/checkpoint"
	"swarmforge/handoff/desk"
	"swarmforge/handoff/gates"
	"swarmforge/internal/git"
	"swarmforge/internal/project"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
)

// gateDesk puts the gates in the way of a desk's handoffs.
func (a *app) gateDesk(d *desk.Desk) {
	called := text.Shell(append([]string{filepath.Base(os.Args[0])}, os.Args[1:]...)...)
	// done is a keyword of the shell, but needs no quotes as an argument.
	checkpoint.Checkpoint{Desk: d, Reserved: a.reservedBy, Command: strings.Replace(called, "swarm 'done'", "swarm done", 1)}.Install()
}

func serveGates(e *engine) error {
	checkpoint.Serve(e.office)
	return nil
}

func checkCommand(a *app) *cobra.Command {
	c := &cobra.Command{
		Use:   "check",
		Short: "Run the gates on your work, committed or not, without handing it on",
		Long: "Run the gates on your work, committed or not, without handing it on.\n" +
			"A role's work is what it has done since its last handoff. A person's is what their\n" +
			"branch adds to the main branch, in any repository. The exit status is 2 if a gate fails.",
		Example:     "  swarm check\n  swarm check --base origin/main --json",
		GroupID:     quality,
		Annotations: agentsToo,
		Args:        takes(0, 0),
	}
	base := c.Flags().String("base", "", "judge all that came after this `revision`")
	asJSON := c.Flags().Bool("json", false, "print JSON")
	c.RunE = func(*cobra.Command, []string) error {
		p, err := a.project()
		if err != nil {
			return err
		}
		check := a.checkAsPerson
		if p.Started() && a.roleIn(p) != "" {
			check = a.checkAsRole
		}
		if !*asJSON {
			_, err := check(p, *base, a.out)
			return err
		}
		report, err := check(p, *base, io.Discard)
		if report != nil {
			if err := a.printJSON(report); err != nil {
				return err
			}
		}
		return err
	}
	return c
}

func (a *app) checkAsRole(_ project.Project, base string, out io.Writer) (report *gates.Report, err error) {
	err = a.atDesk(func(d *desk.Desk) error {
		d.Out = out
		report, err = checkpoint.Checkpoint{Desk: d, Reserved: a.reservedBy}.Check(base)
		return err
	})
	return report, err
}

func (a *app) checkAsPerson(p project.Project, base string, out io.Writer) (*gates.Report, error) {
	r, err := gates.Since(git.Repo{Dir: a.dir}, base)
	if err != nil {
		return nil, err
	}
	if r.Settings, err = constitution.LoadGates(p.Root); err != nil {
		return nil, err
	}
	report, err := gates.Check(r)
	if err != nil {
		return nil, err
	}
	if _, err := io.WriteString(out, report.String()); err != nil || !report.Blocked() {
		return report, err
	}
	return report, refusal.Errorf("Failed: %s", strings.Join(report.Failures(), ", "))
}
