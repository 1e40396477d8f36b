package post

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/durable"
	"swarmforge/internal/git"
	"swarmforge/internal/journal"
	"swarmforge/internal/text"
)

// Cancel ends a task. Each role's desk obeys the order that this leaves, by
// dropping the task's mail and reverting its commits.
func (o *Office) Cancel(task string) (string, error) {
	t := o.Book.Tasks[task]
	if t == nil || t.Landed {
		return "", o.unknownTask(task)
	}
	// Under its own name, so that a new task of this name does not move it.
	ref := "refs/swarm/cancelled/" + git.RefPart(task) + "/" + git.Short(t.Commit)
	if err := (git.Repo{Dir: o.Team.Project.Root}).SetRef(ref, t.Commit); err != nil && len(t.Commits) > 0 {
		return "", err
	}
	for name, h := range o.Book.Held {
		if h.Task == task {
			o.drop(name, "cancelled")
		}
	}
	said := fmt.Sprintf("Cancelled %s. Its commits are kept on %s, and reverted wherever they were carried.", task, ref)
	if len(t.Shared) > 0 {
		said += "\nThese were made for other tasks too. They are not reverted, and land with any later work: " + text.List(t.Shared, 10)
	}
	commits, changed := o.withCopies(task, t.Commits)
	if len(changed) > 0 {
		said += "\nThese were amended, squashed or dropped. What has taken their place is not reverted: " + text.List(changed, 10)
	}
	for _, m := range o.Team.Members {
		if taken := o.taken(m); len(taken) > 1 && taken[task] {
			said += fmt.Sprintf("\n%s has it in a batch. What it has done there is not reverted; it is told to undo that itself.", m.Name)
		}
	}
	o.Book.Add(journal.Event{Type: journal.Cancelled, Task: task, Commit: t.Commit, Commits: commits, Text: ref})
	o.reconsider = true
	err := o.Book.Commit()
	for _, m := range o.Team.Members {
		err = errors.Join(err, o.withdraw(m, task))
	}
	return said, err
}

// withCopies returns a task's commits, each followed by the copies that a rebase
// has put in its place on a member's branch. Those that left a branch without a
// copy are changed. What git cannot tell is taken as not rewritten.
func (o *Office) withCopies(task string, commits []string) (all, changed []string) {
	if plan, _, ok := strings.Cut(task, "/"); ok && exists(o.Team.Project.State(handoff.PlansDir, plan)) {
		return commits, nil // branches leave a plan's tasks as a matter of course
	}
	known, _ := git.Repo{Dir: o.Team.Project.Root}.Log(append([]string{"--no-walk"}, commits...)...)
	if len(commits) == 0 || len(known) == 0 {
		return commits, nil
	}
	first := slices.MinFunc(known, func(a, b git.Commit) int { return cmp.Compare(a.Authored, b.Authored) })
	dropped := map[*handoff.Member][]string{}
	for _, m := range o.Team.Members {
		branch, _ := m.Repo().Branch()
		dropped[m], _ = m.Repo().Dropped(branch, first)
	}
	for _, c := range commits {
		all = append(all, c)
		for _, m := range o.Team.Members {
			if !slices.Contains(dropped[m], c) {
				continue
			}
			copies := copiesOf(m.Repo(), c)
			if all = append(all, copies...); len(copies) == 0 {
				changed = append(changed, c)
			}
		}
	}
	return all, slices.Compact(changed)
}

// copiesOf returns the commits of HEAD that a rebase has made of one. The same
// change, written again for another task, was authored at another time.
func copiesOf(repo git.Repo, commit string) []string {
	authored := func(hash string) int64 {
		if known, _ := repo.Log("--no-walk", hash); len(known) > 0 {
			return known[0].Authored
		}
		return 0
	}
	alike, _ := repo.Copies(commit, "HEAD", commit+"^")
	return slices.DeleteFunc(alike, func(c string) bool { return authored(c) != authored(commit) })
}

// taken returns the tasks that a member has in process.
func (o *Office) taken(m *handoff.Member) map[string]bool {
	tasks := map[string]bool{}
	for _, it := range o.Book.Role(m.Name).Mail {
		if it.Taken && ledger.IsWork(it.Kind) {
			tasks[it.Task] = true
		}
	}
	return tasks
}

// withdraw takes a task's waiting mail from a member, and tells one who holds it.
func (o *Office) withdraw(m *handoff.Member, task string) error {
	b, holds := o.byRole[m.Name], false
	for name, it := range o.Book.Role(m.Name).Mail {
		if it.Task != task || it.Kind == handoff.Note || it.Kind == handoff.Consult || it.Kind == handoff.Aside {
			continue
		}
		b.inside = true
		if err := durable.Move(b.Path(handoff.New, name), b.Path(handoff.Completed, name)); errors.Is(err, fs.ErrNotExist) {
			holds = true
		} else if err != nil {
			return err
		}
	}
	if !holds {
		return nil
	}
	return o.Send(handoff.NewAside(handoff.Person, m.Name, task+" is cancelled."))
}
