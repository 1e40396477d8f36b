package desk

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"swarmforge/handoff"
	"swarmforge/internal/text"
)

// Next shows the work in process, or takes the next, with its commits merged.
func (d *Desk) Next() error {
	return d.sit(func() error {
		d.readResult()
		return d.advance(nil)
	})
}

// brief points an agent to its rules, if it has not been given them.
func (d *Desk) brief(w io.Writer) {
	if d.Rules != "" && d.state.Briefed != d.Launch {
		d.state.Briefed = d.Launch
		fmt.Fprintln(w, "RULES: first read", d.near(d.Rules))
	}
}

// advance deals with everything that needs no thought, up to the first item
// that does. It leaves waiting an item that may refuses.
func (d *Desk) advance(may func(handoff.Item) bool) error {
	if err := d.readAsides(); err != nil {
		return err
	}
	for {
		w, err := d.settled()
		if err == nil && len(w.Items) == 0 {
			w, err = d.take(d.Me.Batch, may)
		}
		if err == nil {
			err = d.inPlace(w)
		}
		if err != nil {
			return err
		}
		if len(w.Items) == 0 {
			if err := d.tidy(); err != nil {
				return err
			}
			d.say("NO_TASK\nEnd your turn; mail will wake you.")
			return nil
		}
		if w.Items[0].Get(handoff.Kind) == handoff.Again {
			if err := d.landAgain(w); err != nil {
				return err
			}
			continue
		}
		mergeOnly := w.Items[0].MergeOnly()
		if !mergeOnly || w.Items[0].Wakes() {
			d.show(w)
		}
		if err := d.mergeAll(w); err != nil {
			return d.mergeFailure(w, err, "`swarm next`")
		}
		if !mergeOnly {
			d.instruct(w)
			return nil
		}
		if _, err := d.finish(w); err != nil {
			return err
		}
		for _, it := range w.Items {
			if it.Wakes() {
				d.say("MERGE_ONLY: %s is merged and finished.", it.Get(handoff.Task))
			}
		}
	}
}

// settled returns the work in process, less what was handed on or cancelled.
func (d *Desk) settled() (handoff.Work, error) {
	w, err := d.current()
	if err != nil {
		return w, err
	}
	if !d.state.allForwarded(w) {
		w, err = d.dropCancelled(w)
	}
	if err != nil || !d.state.allForwarded(w) {
		return w, err
	}
	_, err = d.finish(w)
	return handoff.Work{}, err
}

// readAsides prints and completes the notes that are read in passing.
func (d *Desk) readAsides() error {
	for it, err := range d.box().Waiting(handoff.Urgent + "~") {
		if err != nil {
			return err
		}
		if it.Get(handoff.Kind) != handoff.Aside {
			continue
		}
		d.say("NOTE from %s: %s", it.Get(handoff.From), indent(it.Remark()))
		if _, err := d.box().Finish(handoff.Work{Items: []handoff.Item{it}}, d.Now()); err != nil {
			return err
		}
	}
	return nil
}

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
	d.brief(d.Out)
	d.remark(w)
	if isConsultation(w) {
		d.say(howToAnswer)
		return
	}
	if !w.Items[0].IsGit() {
		d.say("Act on it, then run `swarm done` (with `--task NAME` if you committed).")
		return
	}
	if files := d.changedFiles(w); len(files) > 0 && !inPlan(w) {
		d.say("MERGED: %s", text.Line(text.List(files, 8)))
	} else if branch := w.Items[0].Get(handoff.Branch); branch != "" && !inPlan(w) && !d.inMainCheckout() {
		d.say("SO FAR: git diff %s...HEAD", text.Shell(branch)) // the sender changed nothing
	}
	if d.cameHome(w) {
		d.say("If it is finished, run `swarm done`. If not, work and commit first.")
		return
	}
	d.say("Work, commit, then run `swarm done`.")
}

func (d *Desk) remark(w handoff.Work) {
	for _, remark := range d.Remarks {
		if lines := remark(w); lines != "" {
			d.say("%s", lines)
		}
	}
}
