package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"swarmforge/adapters"
	"swarmforge/constitution"
	"swarmforge/internal/text"
)

// installed lists the agent CLIs on PATH, best first.
func (o Options) installed() (agents []string) {
	for _, name := range append([]string{"claude", "codex", "pi"}, adapters.Names()...) {
		if o.OnPath(name) && !slices.Contains(agents, name) {
			agents = append(agents, name)
		}
	}
	return agents
}

// team returns the pack's conf and role tables. Without Agent, the first CLI that
// is installed writes and the second reviews.
func (o Options) team() (conf, roleTables string, err error) {
	agents := o.installed()
	if o.Agent != "" {
		agents = []string{o.Agent}
	}
	switch {
	case len(agents) == 0:
		return "", "", errors.New("no agent CLI is on PATH; install one, or name a program with --agent")
	case text.Line(o.Agent) != o.Agent || strings.Contains(o.Agent, " -"):
		return "", "", fmt.Errorf("--agent %q is not a program's name; give the name alone, and add its arguments in the conf", o.Agent)
	case o.Agent != "" && !o.OnPath(o.Agent) && !slices.Contains(adapters.Names(), strings.ToLower(o.Agent)):
		return "", "", fmt.Errorf("--agent %q is not on PATH%s", o.Agent, text.Suggest(o.Agent, adapters.Names()))
	}
	conf, roleTables, err = constitution.Pack(cmp.Or(o.Pack, constitution.DefaultPack), agents[0], agents[min(1, len(agents)-1)])
	if strings.EqualFold(o.Pack, conductorPack) {
		conf = contrastModels(conf)
	}
	return conf, roleTables, err
}

// conductorPack is the pack that runs plans.
const conductorPack = "conductor"

// contrastModels has the reviewer run on another model than the coders where
// both run on claude, the one CLI whose models have lasting names.
func contrastModels(conf string) string {
	const coder, reviewer = "window coder claude coder", "window reviewer claude reviewer"
	if !strings.Contains(conf, coder) || !strings.Contains(conf, reviewer) {
		return conf
	}
	return strings.NewReplacer(coder, coder+" --model sonnet", reviewer, reviewer+" --model opus").Replace(conf)
}
