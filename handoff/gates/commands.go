package gates

import (
	"cmp"
	"slices"
	"sync"

	"swarmforge/constitution"
	"swarmforge/internal/pathrule"
	"swarmforge/internal/source"
)

// command is a gate that runs in a shell.
type command struct {
	constitution.GateCommand
	name string
	// vital commands fail if they cannot be found: nothing else vouches for
	// the work.
	vital bool
}

// label names the command in a finding, where a long one would crowd out the rest.
func (cmd command) label() string {
	if len(cmd.Run) > 80 {
		return "its command"
	}
	return "`" + cmd.Run + "`"
}

// commands runs one check's commands, in a workspace that it makes only if
// one of them has no result to reuse.
type commands struct {
	*check
	place func() (workspace, error)
	made  workspace
	err   error // what kept some gate from a verdict; guarded by mu
}

// runCommands runs build, and then side by side: fix and lint; test, coverage
// and done_when, which might share ports and files; and each further command.
// It returns the files that they left in the worktree.
func (c *check) runCommands() (left []string, err error) {
	s, mode := c.Settings, c.Settings.Mode
	cs := &commands{check: c}
	cs.place = sync.OnceValues(func() (w workspace, err error) {
		cs.made, err = c.workspace()
		return cs.made, err
	})
	defer func() { cs.made.remove() }()

	var docsOnly string
	if len(c.files) > 0 && !c.set.Merges && !c.Unproven && !slices.ContainsFunc(c.files, func(f *file) bool { return !source.IsDoc(f.Path) || f.fixture }) {
		docsOnly = "only documents changed"
	}
	broken := cs.step(builtin("build", s.Build, mode.Build, true), docsOnly, cs.execute)

	var wg sync.WaitGroup
	wg.Go(func() {
		unfixed := cs.step(builtin("fix", s.Fix, mode.Fix, false), cmp.Or(docsOnly, broken), cs.fix)
		cs.step(builtin("lint", s.Lint, mode.Lint, false), cmp.Or(docsOnly, broken, unfixed), cs.execute)
	})
	wg.Go(func() {
		cs.step(builtin("test", s.Test, mode.Test, true), cmp.Or(docsOnly, broken), cs.test)
		if s.Test != "" && c.handoff {
			c.run("coverage", mode.Coverage, c.coverage)
		}
		cs.step(builtin("done_when", c.DoneWhen, mode.DoneWhen, true), broken, cs.execute)
	})
	for name, settings := range s.Command {
		cmd := command{GateCommand: settings.Resolved(), name: name}
		wg.Go(func() { cs.step(cmd, cmp.Or(c.unconcerned(cmd.When), broken), cs.execute) })
	}
	wg.Wait()
	if cs.err != nil || cs.made.dir != c.Dir {
		return nil, cs.err
	}
	// They are not removed: someone may have saved one of them meanwhile.
	if left, err = untracked(c.repo, "."); err != nil || !c.Uncommitted {
		return left, err
	}
	judged, err := c.set.All() // with the role's own new files
	return slices.DeleteFunc(left, func(name string) bool { return judged[name].ID != "" }), err
}

func builtin(name, run string, mode constitution.GateMode, vital bool) command {
	return command{constitution.GateCommand{Run: run, Mode: mode}, name, vital}
}

// step runs a command that is set, unless there is a reason to skip it or a
// result to reuse. It returns the reason for later steps to be skipped, if any.
func (cs *commands) step(cmd command, skip string, do func(command) (Result, error)) string {
	if cmd.Run == "" {
		return ""
	}
	r := cs.run(cmd.name, cmd.Mode, func() Result {
		if skip != "" {
			return skipped(skip)
		}
		key := cs.key(cmd)
		r, ok := cs.store.load(cmd.name, key)
		if !ok {
			r, ok = cs.store.borrow(cs.Peers, cmd.name, key)
		}
		if !ok || !cs.handoff {
			var err error
			r, err = do(cmd)
			cs.mu.Lock()
			defer cs.mu.Unlock()
			cs.err = cmp.Or(cs.err, err)
		}
		r.key = key
		return r
	})
	if r.Status == Failed {
		return cmd.name + " failed"
	}
	return ""
}

// unconcerned gives a reason to skip a command if none of its paths changed.
func (c *check) unconcerned(when []string) string {
	paths := pathrule.New(when...)
	if !c.handoff || len(when) == 0 || slices.ContainsFunc(c.files, func(f *file) bool { return paths.Match(f.Path) }) {
		return ""
	}
	return "none of its files changed"
}
