// Package guard judges one of an agent's tool calls before it runs. It stops
// four mistakes: force pushes, removing a role's worktree, writing outside what
// the role owns, and reading .env files. What it cannot make out, it allows.
package guard

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"swarmforge/internal/pathrule"
	"swarmforge/internal/text"
)

// Call is a tool call, in the form of claude's PreToolUse hook.
type Call struct {
	Tool  string         `json:"tool_name"`
	Input map[string]any `json:"tool_input"`
	Dir   string         `json:"cwd"`
}

// arg returns the first of the named inputs that is text.
func (c Call) arg(names ...string) string {
	for _, name := range names {
		if s, ok := c.Input[name].(string); ok {
			return s
		}
	}
	return ""
}

// Rules are what one role may do. All paths are absolute.
type Rules struct {
	Root, Dir string   // the main checkout, and the role's
	Worktrees []string // of every role
	Owns      []string // nil is everything

	// Tracked reports whether git tracks a file. Free reports whether the role
	// may write one that it does not own. They are asked only before a denial.
	Tracked, Free func(path string) bool
}

// Judge returns why a call is denied, or "".
func (r Rules) Judge(c Call) string {
	dir := cmp.Or(c.Dir, r.Dir)
	if holdsDraft(c.arg("content", "file_text", "command")) {
		r.Owns = nil
	}
	file := resolve(dir, c.arg("file_path", "filePath", "notebook_path", "path"))
	switch strings.ToLower(c.Tool) {
	case "bash":
		return r.script(resolve(dir, cmp.Or(c.arg("workdir"), ".")), c.arg("command"))
	case "read", "grep":
		return r.read(file)
	case "write", "edit", "multiedit", "notebookedit":
		return r.write(file)
	case "apply_patch":
		return each(dir, patched(c.arg("patchText")), r.write)
	}
	return ""
}

// holdsDraft reports whether s has the line that makes a file a handoff's draft.
func holdsDraft(s string) bool {
	return strings.Contains(s, "type: git_handoff") || strings.Contains(s, "type: note")
}

// patched returns the files that a patch in the form of apply_patch changes.
func patched(patch string) []string {
	var files []string
	for line := range strings.Lines(patch) {
		if _, name, ok := strings.Cut(line, ": "); ok && strings.HasPrefix(line, "*** ") {
			files = append(files, strings.TrimSpace(name))
		}
	}
	return files
}

// resolve makes a path absolute. A folder or path that is not known is "".
func resolve(dir, path string) string {
	switch {
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	case dir == "" || path == "" || path[0] == '~':
		return ""
	}
	return filepath.Join(dir, path)
}

// each returns the first objection to one of the paths.
func each(dir string, paths []string, judge func(string) string) string {
	for _, path := range paths {
		if why := judge(resolve(dir, path)); why != "" {
			return why
		}
	}
	return ""
}

// within returns a path as seen from dir, if it lies there.
func within(dir, path string) (string, bool) { return strings.CutPrefix(path, dir+"/") }

func (r Rules) read(path string) string {
	name := strings.ToLower(filepath.Base(path))
	isEnv := name == ".env" || strings.HasPrefix(name, ".env.") || strings.HasPrefix(name, ".env*")
	isModel := slices.Contains([]string{".example", ".sample", ".template", ".dist", ".defaults", ".schema"}, filepath.Ext(name))
	if !isEnv || isModel || r.Tracked(path) {
		return ""
	}
	return filepath.Base(path) + " may hold secrets, so do not read it. Ask for a setting with `swarm ask`."
}

func (r Rules) write(path string) string {
	if r.Owns == nil {
		return ""
	}
	scratch := []string{"/.swarmforge/", "/tmp/", "*draft*", "*.handoff", "*.log", "*.out", "*.tmp"}
	rel, mine := within(r.Dir, path)
	_, inProject := within(r.Root, path)
	switch {
	case !mine && !inProject:
		return ""
	case !mine || strings.HasPrefix(rel, ".worktrees/"):
		return "That file is in another role's checkout. Work in " + r.Dir + "."
	case pathrule.New(r.Owns...).Match(rel), pathrule.New(scratch...).Match(rel), r.Free(path):
		return ""
	case len(r.Owns) == 0:
		return "Your role may not change any file. Say what should change when you hand on."
	}
	return "Your role may change only " + text.List(r.Owns, 5) + ". Say what else should change when you hand on."
}

const keepWorktrees = "That would remove a role's worktree. Leave that to the person."

// remove judges the removal of a folder, whose path may be a pattern.
func (r Rules) remove(path string) string {
	for _, dir := range r.Worktrees {
		for ; path != "" && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			// The shell's star passes over names that start with a dot.
			hidden := filepath.Base(dir)[0] == '.' && filepath.Base(path)[0] != '.'
			if matches, _ := filepath.Match(path, dir); path == dir || matches && !hidden {
				return keepWorktrees
			}
		}
	}
	return ""
}
