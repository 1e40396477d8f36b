package doctor

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"swarmforge/constitution"
	"swarmforge/handoff/gates"
	"swarmforge/internal/git"
	"swarmforge/internal/text"
)

// checkGates runs the project's commands on the commit that roles start from.
// One that fails there would refuse every handoff, for no role's fault.
func (e *exam) checkGates(config *constitution.Config) {
	if len(config.Gates.Commands()) == 0 {
		e.add("gates", Warning, "no command checks the roles' work", "set `test` under [gates] in swarmforge.toml")
		return
	}
	report, err := e.runGates(config.Gates)
	if !e.passes("gates", err, "correct [gates] in swarmforge.toml") {
		return
	}
	for _, g := range report.Gates {
		failure := strings.TrimSpace(fmt.Sprintf("%s already fails on %s, before any role's work\n%s", g.Name, git.Short(report.Commit), gist(g)))
		const remedy = "commit a repair, or change the command under [gates] in swarmforge.toml"
		switch {
		case g.Status == gates.Failed:
			e.add("gates", Problem, failure, remedy)
		case g.Status == gates.Warned:
			e.add("gates", Warning, failure, remedy)
		case g.Missing:
			e.add("gates", Warning, g.Name+" is skipped: "+g.Note, "install what it needs")
		case g.Status == gates.Passed:
			e.add("gates", OK, g.Name+" passes", "")
		}
	}
	if len(report.Left) > 0 {
		e.add("gates", Warning, "the commands left files that git does not ignore: "+text.List(report.Left, 8), "add them to .gitignore")
	}
}

func (e *exam) runGates(settings constitution.Gates) (*gates.Report, error) {
	head, err := git.Repo{Dir: e.project.Root}.Head()
	if err != nil {
		return nil, err
	}
	logs, err := os.MkdirTemp("", "swarm-doctor-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(logs)
	return gates.CheckCommands(gates.Request{Dir: e.project.Root, Commit: head, Settings: settings, StateDir: logs})
}

func gist(g gates.Result) string {
	if len(g.Findings) == 0 {
		return g.Tail
	}
	return cmp.Or(g.Tail, g.Findings[0].Reason)
}
