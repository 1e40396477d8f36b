package doctor

import (
	"fmt"
	"maps"
	"os"
	"slices"

	"swarmforge/adapters"
	"swarmforge/constitution"
	"swarmforge/internal/git"
	"swarmforge/internal/run"
	"swarmforge/internal/text"
	"swarmforge/launcher"
	"swarmforge/launcher/agent"
	"swarmforge/launcher/terminal"
)

// checkRepository reports whether there is a commit for roles to start from.
func (e *exam) checkRepository() bool {
	if !run.OnPath("git") { // reported already
		return false
	}
	e.passes("git", launcher.CheckIdentity(e.project), "")
	if !e.passes("git", launcher.CheckRepository(e.project), "repair the repository, so that `git status` works") {
		return false
	}
	_, err := git.Repo{Dir: e.project.Root}.Head()
	if err != nil {
		e.add("git", OK, "this is no repository yet; `swarm` creates one", "")
	}
	return err == nil
}

func (e *exam) checkConf() *constitution.Config {
	_, err := launcher.StartDelay()
	e.passes("conf", err, "")
	_, err = terminal.Choose(e.project, agent.Socket(e.project), os.Getenv)
	e.passes("terminal", err, "set SWARMFORGE_TERMINAL=none")

	config, err := constitution.Load(e.project.Root, os.LookupEnv)
	if !e.passes("conf", err, "correct that line") {
		return nil
	}
	e.add("conf", OK, fmt.Sprintf("%s has %d roles", config.ConfFile, len(config.Roles)), "")
	for _, notice := range config.Notices {
		e.note("conf", Warning, notice, "remove that line")
	}
	return config
}

func (e *exam) checkPrompts(config *constitution.Config) {
	longest := 0
	for _, r := range config.Roles {
		prompt, err := constitution.Prompt(e.project.Root, config, r)
		if !e.passes("prompts", err, "correct or remove that file") {
			return
		}
		longest = max(longest, text.Tokens(prompt))
	}
	e.add("prompts", OK, fmt.Sprintf("the longest is about %d tokens", longest), "")
}

func (e *exam) checkAgents(config *constitution.Config) {
	all, err := launcher.Adapters(e.project, config)
	e.passes("agents", err, "correct that adapter")
	for _, name := range slices.Sorted(maps.Keys(all)) {
		a := all[name]
		if a == nil || !run.OnPath(a.Program) { // reported already, or found only by a role's wrap
			continue
		}
		// An unknown program may take --version for a task.
		if !slices.Contains(adapters.Names(), a.Name) {
			e.add("agents", OK, fmt.Sprintf("%s is there; `swarm doctor --probe %[1]s` shows how its screen is read", name), "")
		} else if found, err := version(a.Program, "--version"); err != nil {
			e.add("agents", Problem, name+" does not run: "+text.Cut(text.Line(err.Error()), 300), "install it again")
		} else {
			e.add("agents", OK, name+" "+found, "")
		}
	}
}
