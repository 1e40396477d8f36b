package desk

import (
	"swarmforge/handoff"
)

// Next shows the work in process, or takes the next, with its commits merged.
func (d *Desk) Next() error {
	return d.sit(func() error {
		d.readResult()
		return d.advance(nil)
	})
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
