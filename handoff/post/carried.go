package post

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/internal/git"
)

// carriesRework holds a finished task that would land another's rejected work.
func (o *Office) carriesRework(m *handoff.Message) *Hold {
	if !m.MergeOnly() || m.Get(handoff.Kind) == handoff.Copy || m.InPlan() {
		return nil
	}
	task := m.Get(handoff.Task)
	if role := o.otherFork(m); role != "" {
		return &Hold{Why: HoldCarried, Text: fmt.Sprintf("%s lands when %s has finished it too", task, role)}
	}
	if blockers := o.blockers(m.Get(handoff.Commit), map[string]bool{task: true}); len(blockers) > 0 {
		return &Hold{Why: HoldCarried, Text: fmt.Sprintf("%s lands after %s, whose commits it carries", task, strings.Join(blockers, ", "))}
	}
	return nil
}

// otherFork returns a role that works on m's task and that m has not come through.
func (o *Office) otherFork(m *handoff.Message) string {
	if t := o.Book.Tasks[m.Get(handoff.Task)]; t == nil || m.Get(handoff.Kind) != handoff.Final {
		return ""
	}
	for _, member := range o.Team.Members {
		if slices.Contains(m.List(handoff.Trail), member.Name) {
			continue
		}
		for _, mail := range o.Book.Role(member.Name).Mail {
			if mail.Task == m.Get(handoff.Task) && ledger.IsWork(mail.Kind) {
				return member.Name
			}
		}
	}
	return ""
}

// wouldLeak reports whether a letter is a copy that would bring held or returned
// work into the main checkout. Such a copy is not sent: the work comes when it lands.
func (o *Office) wouldLeak(l letter, to *handoff.Member) bool {
	if l.Get(handoff.Kind) != handoff.Copy || !to.InRoot() {
		return false
	}
	from, err := o.Team.Member(l.Get(handoff.From))
	return err == nil && from.Approve || len(o.blockers(l.Get(handoff.Commit), map[string]bool{l.Get(handoff.Task): true})) > 0
}

// blockers returns the held or reworked tasks whose commits a commit carries.
// Finished tasks that wait only for each other may all land.
func (o *Office) blockers(commit string, landing map[string]bool) []string {
	holds := map[string]*ledger.Hold{}
	for _, h := range o.Book.Held {
		if h.Commit != "" {
			holds[h.Task] = h
		}
	}
	waits := func(name string) bool { return !landing[name] && (holds[name] != nil || o.Book.Tasks[name].Rework) }
	var names []string
	for _, name := range o.carriedBy(commit, waits) {
		if landing[name] { // an earlier one has led to it
			continue
		}
		if h := holds[name]; h != nil && h.Why == HoldCarried {
			if landing[name] = true; len(o.blockers(h.Commit, landing)) == 0 {
				continue
			}
		}
		names = append(names, name)
	}
	return names
}

// carriedBy returns, in order, the wanted ones of the open tasks that have
// commits in a commit's history. If git cannot tell, all have.
func (o *Office) carriedBy(commit string, wanted func(task string) bool) []string {
	owners := map[string][]string{}
	for name, t := range o.Book.Tasks {
		if wanted(name) {
			for _, c := range slices.Concat(t.Commits, t.Shared) {
				owners[c] = append(owners[c], name)
			}
		}
	}
	commits := slices.Collect(maps.Keys(owners))
	if inside, err := (git.Repo{Dir: o.Team.Project.Root}).Contained(commits, commit); err == nil {
		commits = inside
	}
	var names []string
	for _, c := range commits {
		names = append(names, owners[c]...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// unburden takes the commits off rework that would bring other tasks' unfinished
// work into the main checkout. They rejoin the task when it leaves there.
// What git cannot tell here, the merge will report.
func (o *Office) unburden(m *handoff.Message, to *handoff.Member) {
	if m.Get(handoff.Kind) != handoff.Rework || !to.InRoot() {
		return
	}
	repo, commit := to.Repo(), m.Get(handoff.Commit)
	tip, _ := repo.Tip("refs/heads/" + m.Get(handoff.Branch))
	tip = cmp.Or(tip, "HEAD")
	brought, _ := repo.Output("rev-list", commit, "^"+tip, "--")
	others := slices.Concat(m.List(handoff.Shared), o.unfinished(m.Get(handoff.Task), to))
	if !slices.ContainsFunc(strings.Fields(brought), func(c string) bool { return slices.Contains(others, c) }) {
		return
	}
	if base, err := repo.Output("merge-base", commit, tip); err == nil {
		m.Recommit(base)
		m.Set(handoff.Commits, "").Set(handoff.Shared, "").Set(handoff.Unmerged, commit)
		m.AddRemark("NOT MERGED, as it carries other unfinished tasks. To read it: git diff HEAD..." + git.Short(commit))
	}
}

// unfinished returns the commits of the open tasks, less one task and those that
// only wait for a member to land them.
func (o *Office) unfinished(except string, lander *handoff.Member) []string {
	var commits []string
	for name, t := range o.Book.Tasks {
		if name != except && !o.hasFinal(lander, name) {
			commits = append(append(commits, t.Commits...), t.Shared...)
		}
	}
	return commits
}
