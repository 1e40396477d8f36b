package desk

import (
	"errors"

	"swarmforge/handoff"
	"swarmforge/internal/refusal"
)

// Ready prints the work in process or takes the next, without merging it, as
// ready_for_next.sh does.
func (d *Desk) Ready(asBatch bool) error {
	return d.sit(func() error {
		d.readResult()
		return d.ready(asBatch, nil)
	})
}

// Complete finishes the work in process without handing it on, and goes on as
// Ready, as done_with_current.sh does.
func (d *Desk) Complete(asBatch bool) error {
	return d.sit(func() error {
		w, err := d.current()
		switch isBatch := w.Batch != ""; {
		case err != nil:
			return err
		case len(w.Items) == 0 && asBatch:
			return errors.New("NO_CURRENT_BATCH")
		case len(w.Items) == 0:
			return errors.New("NO_CURRENT_TASK")
		case isBatch && !asBatch:
			return refusal.Errorf("CURRENT_WORK_IS_BATCH: run done_with_current_batch.sh")
		case !isBatch && asBatch:
			return refusal.Errorf("CURRENT_WORK_IS_SINGLE_TASK: run done_with_current_task.sh")
		}
		if it := w.Items[0]; it.Get(handoff.Kind) == handoff.Final && refusal.Is(d.checkMerged(w)) {
			return refusal.Errorf("%s has not landed; run `merge_and_process %s %s` first", it.Get(handoff.Task), it.Get(handoff.From), it.Get(handoff.Commit))
		}
		if w, err = d.finish(w); err != nil {
			return err
		}
		for _, it := range w.Items {
			d.say("COMPLETED: %s", it.Path)
		}
		if asBatch {
			d.say("COMPLETED_BATCH: %s", w.Batch)
		}
		return d.ready(asBatch, func(handoff.Item) bool { return !d.orders.Halts(d.Me.Name) })
	})
}

func (d *Desk) ready(asBatch bool, may func(handoff.Item) bool) error {
	w, err := d.current()
	if err != nil {
		return err
	}
	// Work that was handed on stays current until other mail needs its place.
	if !d.state.allForwarded(w) {
		w, err = d.dropCancelled(w)
	} else if waiting(d.box()) {
		w, err = d.settled()
	}
	switch isBatch := w.Batch != ""; {
	case err != nil:
		return err
	case len(w.Items) == 0:
		w, err = d.take(asBatch, may)
	case isBatch && !asBatch:
		return refusal.Errorf("TASK_IN_PROCESS_IS_BATCH: run ready_for_next_batch.sh")
	case !isBatch && asBatch:
		return refusal.Errorf("TASK_IN_PROCESS_IS_SINGLE: run ready_for_next_task.sh")
	default:
		err = d.readAsides()
	}
	if err == nil {
		err = d.inPlace(w)
	}
	if err != nil {
		return err
	}
	if d.showInFull(w); len(w.Items) > 0 {
		d.pointToRules(d.Err) // standard output keeps SwarmForge's form
	}
	return nil
}

func waiting(b handoff.Mailbox) bool {
	for range b.Waiting("") { //nolint:errcheck // taking the mail reports it
		return true
	}
	return false
}

// showInFull prints work in SwarmForge's form.
func (d *Desk) showInFull(w handoff.Work) {
	switch {
	case len(w.Items) == 0:
		d.say("NO_TASK")
	case w.Batch != "":
		d.say("BATCH: %s\nCOUNT: %d\nPRIORITY: %s", w.Batch, len(w.Items), w.Items[0].Get(handoff.Priority))
	}
	for i, it := range w.Items {
		if w.Batch != "" {
			d.say("\nBATCH_ITEM: %d", i+1)
		}
		d.say("TASK: %s\nFROM: %s\nTYPE: %s\nPRIORITY: %s", it.Path, it.Get(handoff.From), it.Get(handoff.Type), it.Get(handoff.Priority))
		if task := it.Get(handoff.Task); task != "" {
			d.say("TASK_NAME: %s", task)
		}
		if it.MergeOnly() {
			d.say("MERGE_ONLY: merge it and do not hand it on")
		}
		d.say("PAYLOAD:\n%s", it.Body)
		d.showBrief(it)
	}
}
