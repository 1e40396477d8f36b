package desk

import (
	"slices"
	"strings"

	"swarmforge/handoff"
	"swarmforge/internal/git"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
)

// Finish says how work is to be finished.
type Finish struct {
	Task      string // names a new task, or picks one of those in process
	Card      string // the route of a new task
	To        string // recipients in place of the route's
	Back      string // the reason for rework
	Note      string // words for the next role
	NoChanges bool

	keep bool // the work stays in process, as after a draft
}

// Done hands the role's work on, completes it, and shows what comes next.
func (d *Desk) Done(f Finish) error {
	f.Task = strings.TrimSpace(f.Task)
	if err := handoff.CheckTaskName(f.Task); err != nil {
		return refusal.Errorf("%w", err)
	}
	if len(f.Back)+len(f.Note) > handoff.MaxNote {
		return refusal.Errorf("the text is longer than %d KB; commit it as a file and name that", handoff.MaxNote>>10)
	}
	return d.sit(func() error {
		return d.keepResult(func() error {
			if err := d.done(f); err != nil {
				return err
			}
			// The work is handed on, so trouble with the next is not a failure.
			if err := d.advance(d.mayFollow); refusal.Is(err) {
				d.say("%v", err)
			} else if err != nil {
				return err
			}
			return nil
		})
	})
}

// mayFollow obeys a pause, and keeps a different task out of a fresh role's
// conversation.
func (d *Desk) mayFollow(it handoff.Item) bool {
	if d.orders.Halts(d.Me.Name) {
		return false
	}
	return !d.Me.Fresh || !it.IsWork() || it.Get(handoff.Kind) == handoff.Again || len(d.state.Worked) == 0 || d.state.worked(it.Get(handoff.Task)) != nil
}

func (d *Desk) done(f Finish) error {
	before, err := d.current()
	if err != nil {
		return err
	}
	w, err := d.settled()
	switch {
	case err != nil:
		return err
	case len(w.Items) == 0 && len(before.Items) > 0 && (f.Task == "" || slices.Contains(before.Tasks(), f.Task)):
		return nil // it was handed on already, or cancelled
	case len(w.Items) == 0 && f.Task == "":
		return d.mentionUnsent(f)
	case isConsultation(w):
		return d.answer(w, f.Note)
	}
	return d.handOn(w, f)
}

// handOn sends work on, if it is all committed, and completes it.
func (d *Desk) handOn(w handoff.Work, f Finish) error {
	if d.Expect != nil && (f.Task != "" || len(w.Tasks()) > 0) {
		d.Expect()
	}
	clean, err := d.checkCommitted(w)
	if err != nil {
		return err
	}
	if err := d.inPlace(w); err != nil {
		return err
	}
	if err := d.checkMerged(w); err != nil {
		return err
	}
	if err := d.undoCancelled(); err != nil {
		return refusal.Errorf("a cancelled task is being reverted, but: %w\nResolve that, commit, then run this again.", err)
	}
	head, err := d.repo().Head()
	if err != nil {
		return err
	}
	if d.cleanAt = ""; clean {
		d.cleanAt = head
	}
	own, err := d.own(head, w)
	if err != nil {
		return err
	}
	if f.NoChanges && d.inMainCheckout() { // what it did not sign is then the person's
		own = slices.DeleteFunc(own, func(c git.Commit) bool { return !d.signed(c) })
	}
	if d.cameHome(w) && f == (Finish{}) && len(nonMerges(own)) == 0 {
		_, err := d.finish(w)
		return err
	}
	if len(w.Tasks()) > 0 {
		return d.passOn(w, f, head, own)
	}
	return d.begin(w, f, head, own)
}

// cameHome reports whether work is a draft that has reached the first role. A
// draft does not say whether that is its end.
func (d *Desk) cameHome(w handoff.Work) bool {
	return d.Me.Base == d.Team.First().Base && len(w.Tasks()) > 0 &&
		!slices.ContainsFunc(w.Items, func(it handoff.Item) bool { return it.Get(handoff.Kind) != "" })
}

var errNothingToReturn = refusal.Errorf("no task is in process to send back; to tell a role something, run `swarm send ROLE TEXT`")

// mentionUnsent answers a `swarm done` that has nothing to finish.
func (d *Desk) mentionUnsent(f Finish) error {
	if f.Back != "" {
		return errNothingToReturn
	}
	if f != (Finish{}) {
		return refusal.Errorf("no task is in process; to start one, run `swarm done --task NAME`")
	}
	if own, err := d.own("HEAD", handoff.Work{}); err == nil && d.committed(own) {
		d.say("Nothing was handed on. To hand on your commits, run `swarm done --task NAME`.")
	}
	return nil
}

// begin finishes a note or a merge, and starts a task if f names one.
func (d *Desk) begin(w handoff.Work, f Finish, head string, own []git.Commit) error {
	isNote := len(w.Items) > 0 && !w.Items[0].IsGit()
	if len(w.Items) > 0 && !isNote && f.Task == w.Items[0].Get(handoff.Task) {
		f.Task = ""
	}
	switch {
	case f.Back != "":
		return errNothingToReturn
	case d.state.Away != nil && f.Task != "":
		return refusal.Errorf("this note starts no task; run `swarm done`")
	case f.Task == "" && isNote && d.committed(own) && d.state.Away == nil:
		return refusal.Errorf("you committed for this note; name the task: `swarm done --task %s`", nameFor(w.Items[0]))
	case f.Task == "" && f.To+f.Note != "":
		return refusal.Errorf("no task is being handed on; to reply, run `swarm send ROLE TEXT`, then `swarm done`")
	case f.Task == "":
	case d.namesPlansTask(f.Task):
		return refusal.Errorf("%s is named as a plan's task, and you do not have it in process; run `swarm next`, or name new work without a slash", f.Task)
	case d.state.Sent.Task == f.Task && d.state.Sent.Commit == head:
		return refusal.Errorf("nothing was committed since %s was handed on; run `swarm next`", f.Task)
	case len(nonMerges(own)) == 0 && !f.NoChanges:
		return nothingCommitted(f.Task)
	default:
		if isNote && f.Note == "" && len(nonMerges(own)) == 0 { // or the task would be a name alone
			f.Note = w.Items[0].Remark()
		}
		past := map[string]string{handoff.Card: f.Card}
		mail, err := d.address(f, f.Task, past, head)
		if err != nil {
			return err
		}
		if err := d.dispatch(parcel{mail: mail, answers: w.Items, commit: head, own: own, whole: true}); err != nil {
			return err
		}
		d.sayHandedOn(mail)
	}
	if len(w.Items) == 0 {
		return nil
	}
	_, err := d.finish(w)
	return err
}

// passOn finishes the tasks in process, or sends one of a batch back.
func (d *Desk) passOn(w handoff.Work, f Finish, head string, own []git.Commit) error {
	open := handoff.Work{Items: slices.DeleteFunc(slices.Clone(w.Items), d.state.forwarded)}
	tasks := open.Tasks()
	switch {
	case f.Task != "" && !slices.Contains(tasks, f.Task):
		return refusal.Errorf("%s is not in process, %s is; run `swarm next` to see it, and `swarm done` when it is done", f.Task, text.List(tasks, 5))
	case f.Back != "" && f.Task == "" && f.Back == d.state.Returned && len(nonMerges(own)) == 0:
		return refusal.Errorf("that is the reason you gave last time; if it holds for this task too, add `--task %s`", text.Shell(tasks[0]))
	case w.Items[0].Get(handoff.Kind) == handoff.Again:
	case f.Back == "" && len(nonMerges(own)) == 0 && (!f.NoChanges || f.Task == ""):
		return nothingCommitted(tasks[0])
	case f.Back != "" && f.Task != "" && len(tasks) > 1:
		tasks = []string{f.Task}
		w = handoff.Work{Items: slices.DeleteFunc(open.Items, func(it handoff.Item) bool { return it.Get(handoff.Task) != f.Task })}
		open = handoff.Work{}
	}

	var mail []*handoff.Message
	for _, task := range tasks {
		var past map[string]string
		for _, it := range w.Items {
			if it.Get(handoff.Task) == task {
				past = lineage(it.Message)
			}
		}
		// Rework with nothing added returns what came, and not the other tasks on HEAD.
		commit := head
		if f.Back != "" && len(nonMerges(own)) == 0 && !inPlan(w) {
			commit = past[handoff.Commit]
		}
		letters, err := d.address(f, task, past, commit)
		if err != nil {
			return err
		}
		mail = append(mail, letters...)
	}
	returned := d.state.Returned
	d.state.Returned = f.Back
	send := d.dispatch
	if mail[0].InPlan() && mail[0].Get(handoff.Kind) == handoff.Final {
		send = d.land
	}
	err := send(parcel{mail: mail, answers: w.Items, commit: head, own: own, whole: len(open.Items) > 0})
	if refusal.Is(err) { // nothing was sent
		d.state.Returned = returned
	}
	if err != nil || f.keep {
		return err
	}
	d.sayHandedOn(mail)
	_, err = d.finish(w)
	return err
}

// nameFor returns what to call a task that a note leads to: what the person did.
func nameFor(note handoff.Item) string {
	if task := note.Get(handoff.Task); task != "" && note.Get(handoff.From) == handoff.Person {
		return text.Shell(task)
	}
	return "NAME"
}

func nothingCommitted(task string) error {
	return refusal.Errorf("nothing was committed for %s; commit your work, or run `%s`", task, unchanged(task))
}

// unchanged returns the command that hands on a task for which nothing was committed.
func unchanged(task string) string { return "swarm done --no-changes --task " + text.Shell(task) }

func (d *Desk) sayHandedOn(mail []*handoff.Message) {
	var tasks, to []string
	for _, m := range mail {
		if m.Get(handoff.Kind) != handoff.Copy {
			tasks = append(tasks, m.Get(handoff.Task))
			if !slices.Contains(to, addressee(m)) {
				to = append(to, addressee(m))
			}
		}
	}
	d.say("HANDED ON: %s to %s", text.List(tasks, 5), strings.Join(to, ","))
	if d.Me.Approve && mail[0].Get(handoff.Kind) != handoff.Rework {
		d.say("It waits for the person's approval.")
	}
}

// addressee says where a handoff goes. At either end of a plan's route, that is no role.
func addressee(m *handoff.Message) string {
	switch {
	case !m.EndsInPlan():
		return m.Get(handoff.To)
	case m.Get(handoff.Kind) == handoff.Final:
		return "the branch " + handoff.PlanBranch(m.Get(handoff.Plan))
	}
	return "its plan, as not done"
}
