package finish

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"swarmforge/internal/git"
	"swarmforge/internal/pathrule"
	"swarmforge/internal/text"
	"swarmforge/tools/evidence"
	"swarmforge/tools/plan"
)

// Limits that keep a body under GitHub's 65,536 characters.
const (
	maxSection  = 9000
	maxTemplate = 16 << 10
)

// section is a part of the body, and the words of a template's heading that ask for it.
type section struct {
	title string
	cues  []string
	lines []string
}

func (w *Work) body() (string, error) {
	proof, risks, err := w.evidence()
	if err != nil {
		return "", err
	}
	var tasks []string
	for _, it := range w.view.Tasks {
		tasks = append(tasks, inert(it.Checkbox()))
	}
	changed, err := w.repo.Paths("diff", "--name-only", "-z", w.run.Base, w.tip, "--")
	if err != nil {
		return "", err
	}
	template, err := w.template()
	return fill(template, []section{
		{"Summary", []string{"summary", "description", "what", "why"}, []string{inert(w.view.Goal), "",
			fmt.Sprintf("Written by coding agents as %s, which change %s.", plan.Count(w.view.Landed, "task"), plan.Count(len(changed), "file"))}},
		{"Tasks", []string{"tasks", "changes"}, tasks},
		{"Evidence", []string{"evidence", "test", "verif"}, proof},
		{"Risk", []string{"risk", "impact"}, w.risks(risks, changed)},
		{"How to revert", []string{"revert", "rollback", "roll back"}, []string{
			"Revert the commit that merges this: `git revert -m 1 COMMIT`, or without `-m 1` if it was squashed.",
			fmt.Sprintf("The work is %s..%s.", git.Short(w.run.Base), git.Short(w.tip)),
		}},
	}), err
}

// evidence returns what the journal shows of each task, and the gaps in that.
func (w *Work) evidence() (proof, gaps []string, err error) {
	var names []string
	for _, it := range w.view.Tasks {
		names = append(names, it.Name)
	}
	newest, err := evidence.Newest(w.project, names...)
	if err != nil {
		return nil, nil, err
	}
	for _, it := range w.view.Tasks {
		t := newest[it.Name]
		if t == nil || t.Load(w.project) != nil {
			gaps = append(gaps, "- "+it.ID+" has no evidence that can be read.")
			continue
		}
		if t.Lacking() {
			gaps = append(gaps, fmt.Sprintf("- %s has gaps in its evidence; see `swarm evidence %s`.", it.ID, it.Name))
		}
		proof = append(proof, "- "+it.ID, "")
		if it.DoneWhen != "" {
			proof = append(proof, "      done when: "+text.Line(it.DoneWhen))
		}
		for _, line := range t.Lines() {
			proof = append(proof, "      "+text.Line(line)) // a code block, in which nothing is markup
		}
		proof = append(proof, "")
	}
	return proof, gaps, nil
}

// risks adds to the gaps in the evidence what else a reviewer should look at first.
func (w *Work) risks(lines, changed []string) []string {
	for _, it := range w.view.Tasks {
		if it.Attempts > 1 || it.Returns > 0 {
			lines = append(lines, fmt.Sprintf("- %s did not pass at once: %s.", it.ID, inert(it.Status())))
		}
		rules := pathrule.New(it.Files...)
		changed = slices.DeleteFunc(changed, rules.Match)
	}
	if dropped := w.view.Omissions(); dropped != "" {
		lines = append(lines, "- "+dropped)
	}
	if len(changed) > 0 {
		lines = append(lines, "- Changed though no task lists them: "+inert(text.List(changed, 20)))
	}
	if len(lines) == 0 {
		return []string{"No task was sent back or lacks evidence, and each changed file is in a task's list."}
	}
	return lines
}

// inert keeps others' words from being markup, a link or a mention.
func inert(s string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", "@", "@\u200b", "](", "]\\(", "`", "\\`", "#", "#\u200b").Replace(text.Line(s))
}

// template returns the project's pull request template, from where GitHub looks for one.
func (w *Work) template() (string, error) {
	for _, dir := range []string{".github", ".", "docs"} {
		entries, _ := os.ReadDir(filepath.Join(w.project.Root, dir)) // it need not exist
		for _, e := range entries {
			if name := strings.ToLower(e.Name()); e.Type().IsRegular() && strings.TrimSuffix(name, filepath.Ext(name)) == "pull_request_template" {
				return text.ReadFile(filepath.Join(w.project.Root, dir, e.Name()), maxTemplate)
			}
		}
	}
	return "", nil
}

// fill puts each section under the template's first heading that asks for it,
// and the rest at the end. It removes nothing, and ticks no box.
func fill(template string, sections []section) string {
	var b strings.Builder
	for line := range strings.Lines(template) {
		fmt.Fprintln(&b, strings.TrimSuffix(line, "\n"))
		if i := slices.IndexFunc(sections, func(s section) bool { return s.askedBy(line) }); i >= 0 {
			fmt.Fprintf(&b, "\n%s\n", sections[i].text())
			sections = slices.Delete(sections, i, i+1)
		}
	}
	for _, s := range sections {
		fmt.Fprintf(&b, "\n## %s\n\n%s", s.title, s.text())
	}
	return strings.TrimLeft(b.String(), "\n")
}

func (s section) askedBy(line string) bool {
	return strings.HasPrefix(line, "#") && slices.ContainsFunc(s.cues, func(cue string) bool { return strings.Contains(strings.ToLower(line), cue) })
}

func (s section) text() string {
	var b strings.Builder
	for i, line := range s.lines {
		if b.Len()+len(line) > maxSection {
			fmt.Fprintf(&b, "\n%s left out for length.\n", plan.Count(len(s.lines)-i, "more line"))
			break
		}
		fmt.Fprintln(&b, line)
	}
	return b.String()
}
