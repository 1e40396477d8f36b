package launcher

import (
	"bytes"
	"encoding/json"
	"hash/fnv"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"swarmforge/adapters"
	"swarmforge/constitution"
	"swarmforge/handoff"
	"swarmforge/handoff/desk"
	"swarmforge/internal/durable"
	"swarmforge/internal/project"
	"swarmforge/internal/text"
	"swarmforge/launcher/agent"
	"swarmforge/launcher/terminal"
)

// record writes down the team, its settings and its prompts as they are now.
// Until the next start, every command and the daemon read only this record.
func (l *launch) record() (*handoff.Team, error) {
	path, err := l.path()
	if err != nil {
		return nil, err
	}
	var rows []project.Row
	for _, r := range l.config.Roles {
		rows = append(rows, project.Row{Role: r.Name, Worktree: r.Worktree, Dir: l.dir(r), Agent: r.Agent, Batch: r.Batch})
		if err := l.specify(r, path); err != nil {
			return nil, err
		}
	}
	old, _ := agent.Read(l.project) // empty before the first start
	l.assignPorts(old)
	l.announceRules(old)
	l.announceRemovals(old)

	team := handoff.NewTeam(l.project, l.config, rows)
	for _, m := range team.Members {
		if err := l.openMailbox(m); err != nil {
			return nil, err
		}
	}
	for name, v := range map[string]any{handoff.ConfigFile: l.config, agent.RosterFile: l.roster, terminal.BackendFile: l.terminal} {
		data, err := json.Marshal(v)
		if err == nil {
			err = l.write(l.project.State(name), data)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := l.write(l.project.State(agent.SocketFile), []byte(l.roster.Socket+"\n")); err != nil {
		return nil, err
	}
	return team, l.project.WriteRoles(rows)
}

// specify completes a role's spec.
func (l *launch) specify(r constitution.Role, path string) error {
	spec := l.roster.Specs[r.Name]
	// In the role's own checkout, where its agent may read without asking.
	state := filepath.Join(l.dir(r), project.StateName, "agents", r.Name)
	gitDir := l.repo.ownDir
	if !r.InRoot() {
		gitDir = gitDirOf(l.dir(r))
	}
	spec.Env = []string{l.hooksVariable()}
	spec.Launch = adapters.Launch{
		Role: r.Name, Title: project.Title(r.Name), Dir: l.dir(r), Root: l.project.Root,
		GitCommonDir: l.repo.commonDir, GitDir: gitDir, StateDir: l.project.State("agents", r.Name),
		PromptFile: filepath.Join(state, "rules.md"), Prompt: spec.Launch.Prompt,
		Args: r.Args, Path: path,
		Allow: slices.Concat(l.Commands, gitCommands(r), r.Gates.Commands(), r.Allow),
	}
	rules, err := constitution.Rules(l.project.Root, l.config, r)
	if err != nil {
		return err
	}
	l.roster.Seal(spec, rules)
	if info, err := os.Stat(l.furnished(r)); err == nil {
		// An agent whose worktree was made anew still stands in the deleted folder.
		spec.Setup += "-" + strconv.FormatInt(info.ModTime().UnixNano(), 36)
	}
	if err := os.MkdirAll(state, 0o700); err != nil {
		return err
	}
	return l.write(spec.Launch.PromptFile, []byte(spec.Launch.Prompt))
}

// gitCommands returns what a role needs of git for ordinary work, and to repair
// what a gate refuses. None of it moves to another branch or reaches a remote.
func gitCommands(r constitution.Role) []string {
	commands := []string{"git status", "git diff", "git log", "git show", "git add", "git commit", "git reset --soft"}
	// Uncommitted changes there may be the person's. A grant covers any further
	// flags, and those make each of the others discard changes.
	if r.InRoot() {
		return append(commands, "git rm --cached")
	}
	return append(commands, "git rm", "git mv", "git apply", "git restore", "git checkout --")
}

func (l *launch) openMailbox(m *handoff.Member) error {
	if !m.InRoot() {
		return m.Mailbox.Make()
	}
	return desk.Open(m.Mailbox, l.repo.head)
}

// announceRules names the roles whose conversations this start brings to an end.
func (l *launch) announceRules(old *agent.Roster) {
	var roles []string
	for _, r := range l.config.Roles {
		if was := old.Specs[r.Name]; was != nil && was.Rules != l.roster.Specs[r.Name].Rules {
			roles = append(roles, r.Name)
		}
	}
	if len(roles) > 0 {
		l.tell("New rules for %s: each begins a new conversation once it is idle and holds no task.", text.List(roles, 12))
	}
}

// announceRemovals names the roles that the daemon is about to stop for good.
func (l *launch) announceRemovals(old *agent.Roster) {
	roles := slices.DeleteFunc(slices.Sorted(maps.Keys(old.Specs)), func(role string) bool { return l.roster.Specs[role] != nil })
	if len(roles) > 0 {
		l.tell("No longer in the conf, so stopped: %s. Worktrees and mail stay.", text.List(roles, 12))
	}
}

// assignPorts gives each role ten ports of its own, and lets it keep them.
// Where a project's range starts depends on its path, so that two seldom meet.
func (l *launch) assignPorts(old *agent.Roster) {
	const first, step, slots = 20000, 10, 1200 // below the ports that systems hand out
	taken := map[int]bool{}
	for role, spec := range l.roster.Specs {
		if was := old.Specs[role]; was != nil {
			spec.Port, taken[was.Port] = was.Port, true
		}
	}
	sum := fnv.New32a()
	sum.Write([]byte(l.project.Root))
	slot := int(sum.Sum32() % slots)
	for _, r := range l.config.Roles {
		for spec := l.roster.Specs[r.Name]; spec.Port == 0; slot = (slot + 1) % slots {
			if port := first + slot*step; !taken[port] {
				spec.Port, taken[port] = port, true
			}
		}
	}
}

// write replaces a file of the record if it differs. Each start writes the
// record anew, so none of it needs to wait for the disk.
func (l *launch) write(path string, data []byte) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
		return nil
	}
	l.changed = true
	return durable.WriteCache(path, data)
}
