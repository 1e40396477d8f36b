package desk

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"swarmforge/handoff"
	"swarmforge/internal/text"
)

// show prints work in as few words as will do.
func (d *Desk) show(w handoff.Work) {
	if w.Batch != "" {
		d.say("BATCH: %s\nCOUNT: %d", d.near(w.Batch), len(w.Items))
	} else {
		d.say("TASK: %s", d.near(w.Items[0].Path))
	}
	for _, it := range w.Items {
		d.say("FROM: %s", it.Get(handoff.From))
		if task := it.Get(handoff.Task); task != "" {
			d.say("TASK_NAME: %s", task)
		}
		d.showBrief(it)
		label := "NOTE"
		if it.Get(handoff.Kind) == handoff.Rework {
			label = "REWORK"
		}
		if remark := it.Remark(); remark != "" {
			d.say("%s: %s", label, indent(remark))
		}
	}
}

// indent keeps the later lines of a sender's words from passing as markers.
func indent(s string) string { return strings.ReplaceAll(s, "\n", "\n  ") }

// near spells a path from the role's folder, where its agent runs.
func (d *Desk) near(path string) string {
	if rel, err := filepath.Rel(d.Me.Dir, path); err == nil {
		return rel
	}
	return path
}

// instruct says what came with the work, and how to finish it.
func (d *Desk) instruct(w handoff.Work) {
	if d.sayStopped(w) {
		return
	}
	d.pointToRules(d.Out)
	var files []string
	var listing sync.WaitGroup
	if !inPlan(w) {
		listing.Go(func() { files = d.changedFiles(w) }) // git runs while the memory is searched
	}
	d.remark(w)
	listing.Wait()
	if isConsultation(w) {
		d.say(howToAnswer)
		return
	}
	if !w.Items[0].IsGit() {
		d.say("Act on it, then run `swarm done` (with `--task %s` if you committed).", nameFor(w.Items[0]))
		return
	}
	if len(files) > 0 {
		d.say("MERGED: %s", listFiles(files))
	} else if branch := w.Items[0].Get(handoff.Branch); branch != "" && !inPlan(w) && !d.inMainCheckout() {
		d.say("SO FAR: git diff %s...HEAD", text.Shell(branch)) // the sender changed nothing
	}
	switch readOnly := d.Me.Owns != nil && len(d.Me.Owns) == 0; {
	case d.cameHome(w):
		d.say("If it is finished, run `swarm done`. If not, work and commit first.")
	case readOnly:
		d.say("Change nothing. When finished, run `%s`.", unchanged(w.Tasks()[0]))
	case d.Me.Gates.Reviews():
		d.say("Work, commit, then run `swarm done`; with nothing to commit, `%s`.", unchanged(w.Tasks()[0]))
	default:
		d.say("Work, commit, then run `swarm done`.")
	}
}

func (d *Desk) remark(w handoff.Work) {
	for _, remark := range d.Remarks {
		if lines := remark(w); lines != "" {
			d.say("%s", lines)
		}
	}
}

// pointToRules points an agent to its rules, if it has not been given them.
func (d *Desk) pointToRules(w io.Writer) {
	if d.Rules != "" && d.state.Briefed != d.Launch {
		d.state.Briefed = d.Launch
		fmt.Fprintln(w, "RULES: first read", d.near(d.Rules))
	}
}

// changedFiles lists what the senders of work changed, so that the agent need
// not search for it.
func (d *Desk) changedFiles(w handoff.Work) []string {
	args := []string{"show", "--format=", "--name-only", "--no-renames", "--no-show-signature", "-z"}
	n := len(args)
	for _, it := range w.Items {
		args = slices.Concat(args, it.List(handoff.Commits), it.List(handoff.Shared))
	}
	if len(args) == n {
		return nil
	}
	files, _ := d.repo().Paths(append(args, "--")...) // a hint is not worth a failure
	slices.Sort(files)
	return slices.Compact(files)
}
