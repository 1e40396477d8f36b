// Package project finds a user's project and names the files of its state.
package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Names of the folders that a swarm adds to a project.
const (
	StateName     = ".swarmforge"
	WorktreesName = ".worktrees"
)

// Variables that each agent finds in its environment.
const (
	EnvRole = "SWARMFORGE_ROLE"
	EnvRoot = "SWARMFORGE_ROOT"
	EnvPort = "SWARMFORGE_PORT"
	// EnvLaunch differs for each start of an agent.
	EnvLaunch = "SWARMFORGE_LAUNCH"
	// EnvRules names the file of the role's rules, if its CLI cannot be given them.
	EnvRules = "SWARMFORGE_RULES"
	// EnvConversationVar names the variable in which the CLI tells its commands
	// the id that it chose for the conversation.
	EnvConversationVar = "SWARMFORGE_CONVERSATION_VAR"
)

// Project is a main checkout. Its path is absolute and free of symlinks, so
// that every way to reach it gives the same swarm.
type Project struct{ Root string }

// State returns a path in the project's state folder.
func (p Project) State(elem ...string) string {
	return filepath.Join(append([]string{p.Root, StateName}, elem...)...)
}

// Worktree returns the folder of the worktree with that name.
func (p Project) Worktree(name string) string { return filepath.Join(p.Root, WorktreesName, name) }

// Started reports whether a swarm has ever run here.
func (p Project) Started() bool { return exists(p.State(rolesFile)) }

// Find returns the project that dir is part of: the nearest folder with a
// swarm's state or a conf, else the top of its repository, else dir itself.
func Find(dir string) (Project, error) {
	start, err := filepath.Abs(dir)
	if err == nil {
		start, err = filepath.EvalSymlinks(start)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return Project{}, fmt.Errorf("%s: no such folder; check the spelling", dir)
	}
	if err != nil {
		return Project{}, err
	}
	if info, err := os.Stat(start); err != nil || !info.IsDir() {
		return Project{}, fmt.Errorf("%s: not a folder; name the project's folder", dir)
	}
	for d := start; d != filepath.Dir(d); d = filepath.Dir(d) {
		if p, ok := owner(d); ok {
			return p, p.CheckFormat()
		}
		if p := (Project{d}); p.isTop() {
			return p, p.CheckFormat()
		}
	}
	return Project{start}, nil
}

func (p Project) isTop() bool {
	switch name := filepath.Base(p.Root); {
	case strings.HasPrefix(name, StateName):
		return false
	case p.Started(), exists(filepath.Join(p.Root, ".git", "HEAD")), exists(filepath.Join(p.Root, "swarmforge", "swarmforge.conf")):
		return true
	default: // a conf in a folder named swarmforge belongs to the folder above
		return exists(filepath.Join(p.Root, "swarmforge.conf")) && name != "swarmforge"
	}
}

// owner returns the project in which dir is a role's worktree.
func owner(dir string) (Project, bool) {
	if parent := filepath.Dir(dir); filepath.Base(parent) == WorktreesName {
		if p := (Project{filepath.Dir(parent)}); exists(p.State()) && !exists(Project{dir}.State(formatFile)) {
			return p, true
		}
	}
	link, err := os.ReadFile(filepath.Join(dir, ".git"))
	if err != nil {
		return Project{}, false
	}
	root, _, _ := strings.Cut(strings.TrimPrefix(string(link), "gitdir: "), "/.git/worktrees/")
	p := Project{root}
	rows, _ := p.Roles()
	return p, slices.ContainsFunc(rows, func(r Row) bool { return r.Dir == dir })
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
