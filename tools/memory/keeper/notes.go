package keeper

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"swarmforge/handoff"
	"swarmforge/internal/project"
	"swarmforge/tools/memory"
)

// Notes returns what the memory has to say to a role about its work, and tells the
// daemon which entries that was. A store that cannot be read stops no work: the
// daemon tells the person of it.
func Notes(team *handoff.Team, me *handoff.Member, w handoff.Work) string {
	store, err := memory.Open(team.Project.Root)
	if err != nil {
		Reindex(me.Mailbox)
		return ""
	}
	defer store.Close()
	if store.Stale() {
		Reindex(me.Mailbox)
	}
	var notes memory.Notes
	if store.Len() > 0 {
		tasks, words, files := subjectOf(me, w)
		if notes = store.Relevant(words, files); notes.IDs != nil {
			me.Mailbox.Hint(opShown, shown{tasks, notes.IDs})
		}
	}
	return strings.TrimSpace(notes.Text + store.Reminder(me.Name))
}

// aside matches the parts of a brief that do not say what the task is about, and
// that a plan's other tasks have too.
var aside = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^((FILES|DONE_WHEN|OUT_OF_SCOPE): .*(\n  .*)*|CHANGE:|CONTEXT:)`)
})

// subjectOf returns what work is about, which its plan's name does not tell.
func subjectOf(me *handoff.Member, w handoff.Work) (tasks []string, words string, files []string) {
	var said, hashes []string
	for _, it := range w.Items {
		task, about := "", it.Remark()
		if it.IsGit() {
			task = it.Get(handoff.Task)
		}
		if it.InPlan() && it.Get(handoff.From) == handoff.Swarm {
			about = "" // it is what the memory has said already
		}
		tasks = append(tasks, task)
		said = append(said, strings.TrimPrefix(task, it.Get(handoff.Plan)+"/"), aside().ReplaceAllString(it.Text(handoff.Brief), ""), about)
		var reserved []string
		_ = json.Unmarshal([]byte(it.Get(handoff.Files)), &reserved) // only a plan's task has them
		files = append(files, reserved...)
		hashes = append(hashes, it.List(handoff.Commits)...)
	}
	subjects, changed := memory.ReadCommits(me.Repo(), hashes).Describe(hashes)
	return tasks, strings.Join(append(said, subjects...), "\n"), append(files, changed...)
}

// Reindex asks the daemon to look at a store that the person has edited.
func Reindex(from handoff.Mailbox) { from.Hint(opReindex, struct{}{}) }

// Answer has the daemon keep a role's answer to a consultation.
func Answer(me *handoff.Member, question, answer string) {
	if e := (memory.Entry{Question: question, Text: answer}); e.Check() == nil {
		me.Mailbox.Hint(OpRemember, e)
	}
}

// StoredAnswer returns what was answered to much the same question, by whom and
// when, or "". Without a store that can be read, the question is simply asked.
func StoredAnswer(p project.Project, question string) string {
	store, err := memory.Open(p.Root)
	if err != nil {
		return ""
	}
	defer store.Close()
	if e, ok := store.Answered(question); ok {
		return e.String()
	}
	return ""
}
