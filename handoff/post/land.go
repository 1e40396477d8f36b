package post

import (
	"errors"
	"fmt"
	"strings"

	"swarmforge/handoff"
	"swarmforge/internal/git"
	"swarmforge/internal/journal"
	"swarmforge/internal/text"
)

// obstacle keeps a finished task from its branch until the person acts.
type obstacle struct{ text, remedy string }

func (o obstacle) Error() string { return o.text }

// conclude does what mail that ends a plan's task calls for, and returns the
// folder it belongs in.
func (o *Office) conclude(l letter, inboxes map[*box]bool, again bool) handoff.Folder {
	task := l.Get(handoff.Task)
	sender, err := o.Team.Member(l.Get(handoff.From))
	if err != nil {
		return o.fail(l, err)
	}
	record := func(typ journal.Type) {
		if t := o.Book.Tasks[task]; t != nil && !t.Landed || t == nil && !o.recovering {
			e := event(typ, l)
			e.Role, e.ID = sender.Name, l.Name()
			o.Book.Add(e)
		}
	}
	landed := false
	if l.Get(handoff.Kind) != handoff.Final {
		record(journal.Failed)
	} else if landed, err = o.fastForward(l.Get(handoff.Plan), l.Get(handoff.Commit)); landed {
		record(journal.Landed)
	} else if err == nil {
		inboxes[o.byRole[sender.Name]] = true
		err = o.deliver(handBack(l), sender, again)
	}
	if err != nil {
		if _, known := errors.AsType[obstacle](err); !known {
			err = obstacle{err.Error(), "swarm doctor"}
		}
		o.troubled[l.Path] = &trouble{task: task, cause: fmt.Errorf("%s cannot land: %w", task, err)}
		return handoff.Outbox
	}
	o.drop(l.Name(), "it has gone on")
	return handoff.Sent
}

// handBack readdresses a finished task to its sender.
func handBack(l letter) letter {
	trail := l.List(handoff.Trail)
	l.Message = l.Clone().Set(handoff.To, l.Get(handoff.From)).Set(handoff.Kind, handoff.Again).
		Set(handoff.Trail, strings.Join(trail[:max(len(trail)-1, 0)], " "))
	return l
}

// fastForward moves a plan's branch to a commit, and reports whether the branch
// now has it. It does not if the commit lacks some of the branch.
func (o *Office) fastForward(plan, commit string) (bool, error) {
	repo, ref, branch := git.Repo{Dir: o.Team.Project.Root}, handoff.PlanRef(plan), handoff.PlanBranch(plan)
	tip, dir, err := repo.TipAndCheckout(ref)
	switch {
	case err != nil, tip == commit:
		return err == nil, err
	case tip == "":
		return false, obstacle{"the branch " + branch + " is gone", text.Shell("git", "branch", branch, commit)}
	}
	if ahead, err := repo.IsAncestor(tip, commit); err != nil {
		return false, err
	} else if !ahead {
		return repo.IsAncestor(commit, tip)
	}
	if dir != "" {
		return false, obstacle{branch + " is checked out in " + dir, text.Shell("git", "-C", dir, "switch", "--detach")}
	}
	err = repo.SwapRef(ref, commit, tip)
	return err == nil, err
}
