package draft

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"swarmforge/internal/git"
	"swarmforge/internal/refusal"
	"swarmforge/internal/run"
	"swarmforge/internal/text"
	"swarmforge/tools/plan"
)

// maxTODOs is the most tasks that a draft takes from the code.
const maxTODOs = 200

// marker finds a comment that opens with one of the words for unfinished work.
const marker = `(//|#|/\*|\*|--|;)[[:space:]]*(TODO|FIXME)([:( ]|$)`

// FromTODOs returns a task for each such comment in the tracked files under
// paths, which are spelled from the repo's folder.
func FromTODOs(repo git.Repo, paths ...string) ([]plan.Task, error) {
	args := []string{"grep", "-I", "-n", "-z", "-E", "--full-name", "--no-color", "--no-column", "-e", marker, "--"}
	found, err := repo.Output(append(append(args, paths...), ":(top,glob,exclude)**/vendor/**", ":(top,glob,exclude)**/node_modules/**")...)
	if run.ExitCode(err) == 1 {
		return nil, refusal.Errorf("no tracked file there has a TODO or FIXME comment")
	}
	if n := strings.Count(found, "\n") + 1; n > maxTODOs {
		return nil, refusal.Errorf("there are %d TODO and FIXME comments; name folders with at most %d, as in --todos=src/auth", n, maxTODOs)
	}
	var tasks []plan.Task
	for line := range strings.Lines(found) {
		fields := strings.SplitN(line, "\x00", 3)
		if len(fields) < 3 {
			continue // a file's name with a line break
		}
		file, where := fields[0], fields[0]+":"+fields[1]
		tasks = append(tasks, plan.Task{
			ID:      fmt.Sprintf("%s-%d", Slug(path.Base(file), 30), len(tasks)+1),
			Change:  cmp.Or(remark(fields[2]), "What the comment at "+where+" asks for is done"),
			Files:   []string{"/" + strings.NewReplacer("[", `\[`, "?", `\?`).Replace(file)},
			Context: "From the comment at " + where + "; remove it once it is done.",
		})
	}
	return tasks, err
}

// remark returns what a comment says after its marker and any (name).
func remark(line string) string {
	_, rest, ok := strings.Cut(line, "TODO")
	if !ok {
		_, rest, _ = strings.Cut(line, "FIXME")
	}
	if strings.HasPrefix(rest, "(") {
		_, rest, _ = strings.Cut(rest, ")")
	}
	rest = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(rest), "*/"), "-->")
	return text.Cut(text.Line(strings.TrimLeft(rest, ":- ")), 300)
}
