package launcher

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"swarmforge/adapters"
	"swarmforge/constitution"
	"swarmforge/internal/project"
	"swarmforge/internal/run"
	"swarmforge/internal/text"
)

// Adapters returns the adapter of each agent that a conf names, and checks that
// every role's program can be found.
func Adapters(p project.Project, c *constitution.Config) (map[string]*adapters.Adapter, error) {
	all := map[string]*adapters.Adapter{}
	var problems []error
	reported := map[string]bool{}
	for _, r := range c.Roles {
		var err error
		if all[r.Agent] == nil && !reported[r.Agent] {
			all[r.Agent], err = loadAdapter(p, r.Agent)
		}
		if a := all[r.Agent]; a != nil {
			err = findProgram(p, r, a)
		}
		if err != nil && !reported[r.Agent] {
			reported[r.Agent] = true
			problems = append(problems, fmt.Errorf("%s:%d: %w", c.ConfFile, r.Line, err))
		}
	}
	return all, errors.Join(problems...)
}

// Adapter is Adapters for one role, which need not be in the conf.
func Adapter(p project.Project, r constitution.Role) (*adapters.Adapter, error) {
	a, err := loadAdapter(p, r.Agent)
	if err != nil {
		return nil, err
	}
	return a, findProgram(p, r, a)
}

func loadAdapter(p project.Project, name string) (*adapters.Adapter, error) {
	a, err := adapters.Load(name, filepath.Join(p.Root, "swarmforge", "adapters"))
	if err != nil {
		return nil, err
	}
	if strings.Contains(a.Program, "/") && !filepath.IsAbs(a.Program) { // a worktree may not have it
		a.Program = filepath.Join(p.Root, a.Program)
	} else if lower := strings.ToLower(a.Program); !run.OnPath(a.Program) && run.OnPath(lower) {
		a.Program = lower
	}
	return a, nil
}

func findProgram(p project.Project, r constitution.Role, a *adapters.Adapter) error {
	if len(r.Wrap) > 0 { // which may be what puts the agent on PATH
		wrapper := r.Wrap[0]
		if strings.Contains(wrapper, "/") && !filepath.IsAbs(wrapper) {
			wrapper = filepath.Join(p.Root, wrapper)
		}
		if !run.OnPath(wrapper) {
			return fmt.Errorf("%q, which wraps %s, is not on PATH; install it or change `wrap`", r.Wrap[0], r.Name)
		}
		return nil
	}
	if run.OnPath(a.Program) {
		return nil
	}
	remedy := "install it, or name another agent"
	if near, edits := text.Nearest(r.Agent, adapters.Names()); edits > 0 && edits <= 2 {
		remedy = fmt.Sprintf("did you mean %q?", near)
	}
	return fmt.Errorf("agent %q of role %s is not on PATH; %s", a.Program, r.Name, remedy)
}
