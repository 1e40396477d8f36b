package desk

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"swarmforge/handoff"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
)

// Queue sends the draft at path and deletes it, as swarm_handoff.sh does.
func (d *Desk) Queue(path string) error {
	content, err := text.ReadFile(path, handoff.MaxDraft)
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New(path + ": no such draft; write it first\n" + handoff.DraftForm)
	}
	if err != nil {
		return invalid(path, err.Error())
	}
	draft, problems := handoff.ParseDraft(content)
	if len(draft.To) > 0 {
		if draft.To, err = d.Team.Address(d.Me.Name, draft.To); err != nil {
			problems = append(problems, strings.Split(err.Error(), "\n")...)
		}
	}
	if draft.Type == handoff.GitHandoff {
		if draft.Commit, err = d.repo().Resolve(cmp.Or(draft.Commit, "HEAD")); err != nil {
			problems = append(problems, "Header 'commit': "+err.Error())
		}
	}
	if len(problems) > 0 {
		return invalid(path, problems...)
	}

	queued := func(file string, err error) error {
		if err != nil {
			return err
		}
		d.say("HANDOFF QUEUED: %s", file)
		return os.Remove(path)
	}
	if draft.Type == handoff.Note {
		note := handoff.NewNote(d.Me.Name, draft.To, draft.Message)
		return queued(d.Send(note.Set(handoff.Priority, draft.Priority).Set(handoff.Task, draft.Task)))
	}
	return d.sit(func() error {
		return d.keepResult(func() error { return queued(d.queueHandoff(path, draft)) })
	})
}

func invalid(path string, problems ...string) error {
	problems = problems[:min(len(problems), 20)]
	return refusal.Errorf("HANDOFF INVALID: %s\n- %s\n%s", path, strings.Join(problems, "\n- "), handoff.DraftForm)
}

// queueInPlan hands on a plan's task. It keeps its name and route, and HEAD is
// its commit, unless the draft sends it to one other worktree.
func (d *Desk) queueInPlan(path string, draft handoff.Draft, w handoff.Work) (string, error) {
	if !inPlan(w) {
		return "", invalid(path, "a plan's task is handed on while it is in process, and none is")
	}
	f := Finish{Task: w.Tasks()[0], Note: draft.Message, NoChanges: true, keep: true}
	if d.Team.CheckPlanRecipients(draft.To) == nil {
		f.To = draft.To[0]
	}
	if !d.state.allForwarded(w) {
		if err := d.handOn(w, f); err != nil {
			return "", err
		}
	}
	return d.box().Path(handoff.Outbox, d.state.Sent.Name), nil
}

func (d *Desk) queueHandoff(path string, draft handoff.Draft) (string, error) {
	w, err := d.current()
	if err != nil {
		return "", err
	}
	answers := slices.DeleteFunc(slices.Clone(w.Items), func(it handoff.Item) bool { return it.Get(handoff.Task) != draft.Task })
	if len(answers) > 0 && answers[0].MergeOnly() {
		return "", invalid(path, draft.Task+" is merge-only and is not handed on; merge it and run done_with_current.sh")
	}
	past := d.state.worked(draft.Task)
	if past == nil { // the agent may have finished the task before it wrote this
		past = find(d.state.Earlier, draft.Task)
	}
	if past == nil && len(answers) > 0 && answers[0].IsWork() { // SwarmForge took it
		past = lineage(answers[0].Message)
	}
	if past == nil && len(w.Tasks()) > 0 { // prompts may rename a task, or give a batch one name
		if carries, _ := d.repo().IsAncestor(w.Items[0].Get(handoff.Commit), draft.Commit); carries {
			answers = w.Items
		}
	}
	if d.state.Away != nil || past[handoff.Plan] != "" {
		return d.queueInPlan(path, draft, w)
	}
	route, err := d.Team.Route(past[handoff.Card], handoff.SplitList(past[handoff.Trail]))
	if err != nil {
		return "", err
	}
	own, err := d.own(draft.Commit, w)
	if err != nil {
		return "", err
	}
	if last := d.state.Sent; past != nil && len(nonMerges(own)) == 0 && last.Task == draft.Task && last.To == strings.Join(draft.To, ",") {
		return d.box().Path(handoff.Outbox, last.Name), nil
	}

	m := d.continuing(handoff.NewHandoff(d.Me.Name, draft.To, draft.Task, draft.Commit), past)
	m.Set(handoff.Priority, draft.Priority).AddRemark(draft.Message)
	if len(draft.To) > 1 && len(route.After(d.Me)) == 0 && !d.Me.OffRoute {
		m.Set(handoff.NonForwarding, "true") // the terminal broadcast
	}
	if err := d.dispatch(parcel{mail: d.withCopies(m, route), answers: answers, commit: draft.Commit, own: own, whole: true}); err != nil {
		return "", err
	}
	return d.box().Path(handoff.Outbox, d.state.Sent.Name), nil
}
