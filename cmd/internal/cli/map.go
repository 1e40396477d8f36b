package cli

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"swarmforge/internal/git"
	"swarmforge/internal/refusal"
	"swarmforge/tools/codemap"
)

func mapCommand(a *app) *cobra.Command {
	c := &cobra.Command{
		Use:     "map [PATH|SYMBOL]",
		Short:   "Outline the code: files, exports, importers and hot spots",
		Example: "  swarm map\n  swarm map auth/hash.go\n  swarm map Server.Close --tokens 300",
		GroupID: working,
		Args:    takes(0, 1),
	}
	budget := c.Flags().Uint16("tokens", codemap.DefaultBudget, "the most tokens to print")
	return a.showing(c, func(args []string) (view, error) {
		m, err := codemap.Load(a.dir)
		if err != nil {
			return nil, err
		}
		query := ""
		if len(args) > 0 {
			query = a.fromTop(args[0])
		}
		report, err := m.View(query, int(*budget))
		if errors.Is(err, codemap.ErrNotFound) {
			err = refusal.Errorf("%w", err)
		}
		return report, err
	})
}

// fromTop spells the path of something that exists from the top of its checkout.
// Anything else is returned as it is.
func (a *app) fromTop(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return path
	}
	dir, name := path, ""
	if !info.IsDir() {
		dir, name = filepath.Dir(path), filepath.Base(path)
	}
	prefix, err := git.Repo{Dir: dir}.Output("rev-parse", "--show-prefix")
	if err != nil {
		return path
	}
	return filepath.Clean(prefix + name)
}
