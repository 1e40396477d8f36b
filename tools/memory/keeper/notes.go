package keeper

import (
	"strings"

	"swarmforge/handoff"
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

// subjectOf returns what work is about.
func subjectOf(me *handoff.Member, w handoff.Work) (tasks []string, words string, files []string) {
	var said, hashes []string
	for _, it := range w.Items {
		tasks = append(tasks, it.Get(handoff.Task))
		said = append(said, it.Get(handoff.Task), it.Remark())
		hashes = append(hashes, it.List(handoff.Commits)...)
	}
	subjects, changed := memory.ReadCommits(me.Repo(), hashes).Describe(hashes)
	return tasks, strings.Join(append(said, subjects...), "\n"), append(files, changed...)
}

// Reindex asks the daemon to look at a store that the person has edited.
func Reindex(from handoff.Mailbox) { from.Hint(opReindex, struct{}{}) }
