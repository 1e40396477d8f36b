package traffic

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"swarmforge/internal/mockmodel"
	"swarmforge/internal/project"
)

// way is a manner of working: the files that set it up, and what a role does
// with an item.
type way struct {
	files func() map[string]string
	steps func(project.Project, mockmodel.Item) []mockmodel.Reply
}

// ours uses the built-in roles.
var ours = way{
	files: func() map[string]string { return map[string]string{} },
	steps: func(p project.Project, it mockmodel.Item) []mockmodel.Reply {
		switch {
		case len(it.Tasks) > 0:
			return append(work(p, it.Role, it.Tasks[0]), mockmodel.Reply{Shell: "swarm done"})
		case it.Note != "":
			return append(work(p, it.Role, it.Note), mockmodel.Reply{Shell: "swarm done --task " + it.Note})
		}
		return nil
	},
}

// standingPrompt is the size of a role's rules in SwarmForge: 12,200 tokens of
// four bytes in a round of four roles.
const standingPrompt = 12200

// swarmForge takes its seven steps for a hop, in one conversation for each
// role: take, re-read, merge, get the hash, write a draft, send, finish.
var swarmForge = way{
	files: func() map[string]string {
		const rule = "This line stands for a rule that is read again at every handoff.\n"
		files := map[string]string{
			".gitignore": "draft-*\n", "rules.txt": strings.Repeat(rule, standingPrompt/len(rule)),
			"swarmforge/constitution.prompt": "Read rules.txt at every handoff.\n",
		}
		for _, role := range pack {
			files["swarmforge/roles/"+role+".prompt"] = "You are " + role + ", one agent of four.\n"
		}
		return files
	},
	steps: func(p project.Project, it mockmodel.Item) []mockmodel.Reply {
		task := regexp.MustCompile(`task\d+`).FindString(it.Output)
		if task == "" {
			return nil
		}
		merges := regexp.MustCompile(`merge_and_process \w+ \w+`).FindAllString(it.Output, 1)
		steps := mockmodel.Shell(append([]string{"cat rules.txt"}, merges...)...)
		if it.Role != pack[0] || len(merges) == 0 {
			to, draft := pack[(slices.Index(pack, it.Role)+1)%len(pack)], "draft-"+task
			steps = append(append(steps, work(p, it.Role, task)...),
				mockmodel.Reply{Shell: "git rev-parse --short=10 HEAD"},
				write(p, it.Role, draft, "type: git_handoff\nto: "+to+"\npriority: 50\ntask: "+task+"\n"),
				mockmodel.Reply{Shell: "swarm_handoff.sh " + draft})
		}
		return append(steps, mockmodel.Reply{Shell: "done_with_current.sh"})
	},
}

const (
	runTests = "sh test.sh"
	commit   = `git add -A && git commit -m "Do the task"`
)

// work is what each role does for each task, in either way: it writes a file of
// 40 lines, runs the tests and commits.
func work(p project.Project, role, task string) []mockmodel.Reply {
	var content strings.Builder
	for line := range 40 {
		fmt.Fprintf(&content, "line %d of what %s adds for %s\n", line, role, task)
	}
	return append([]mockmodel.Reply{write(p, role, contribution(role, task), content.String())}, mockmodel.Shell(runTests, commit)...)
}

func contribution(role, task string) string { return "src/" + task + "-" + role + ".txt" }

func write(p project.Project, role, path, content string) mockmodel.Reply {
	dir := p.Worktree(role)
	if role == pack[0] {
		dir = p.Root
	}
	return mockmodel.Reply{Write: &mockmodel.File{Path: filepath.Join(dir, path), Content: content}}
}

// isProtocol reports whether a reply is a step that is not the work itself.
func isProtocol(r mockmodel.Reply) bool {
	if r.Write != nil {
		return strings.HasPrefix(filepath.Base(r.Write.Path), "draft-")
	}
	return r.Shell != "" && r.Shell != runTests && r.Shell != commit
}
