package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"swarmforge/constitution"
	"swarmforge/internal/text"
)

func configCommand(a *app) *cobra.Command {
	return a.showing(&cobra.Command{
		Use:               "config [ROLE]",
		Short:             "Show the resolved settings, or a role's assembled prompt",
		Example:           "  swarm config\n  swarm config coder",
		GroupID:           watching,
		Args:              takes(0, 1),
		ValidArgsFunction: a.roles,
	}, func(args []string) (view, error) {
		p, err := a.project()
		if err != nil {
			return nil, err
		}
		c, err := constitution.Load(p.Root, os.LookupEnv)
		if err != nil {
			return nil, err
		}
		var names []string
		for i, r := range c.Roles {
			c.Roles[i].Args, names = nil, append(names, r.Name) // expanded variables may be secrets
		}
		if len(args) == 0 {
			return settingsView{c}, nil
		}
		pool := c.Members(args[0])
		if len(pool) == 0 {
			return nil, fmt.Errorf("unknown role %q%s", args[0], text.Suggest(args[0], names))
		}
		prompt, err := constitution.Prompt(p.Root, c, pool[0])
		return promptView{pool[0], prompt}, err
	})
}

type settingsView struct{ *constitution.Config }

func (v settingsView) Print(w io.Writer) error { return v.Describe(w) }

type promptView struct {
	Role   constitution.Role `json:"role"`
	Prompt string            `json:"prompt"`
}

func (v promptView) Print(w io.Writer) error {
	_, err := io.WriteString(w, text.Plain(v.Prompt))
	return err
}
