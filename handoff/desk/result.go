package desk

import "time"

// patience is how long a command may run before its agent might have stopped
// waiting for it. codex gives up after ten seconds.
const patience = 5 * time.Second

// keepResult runs a command, and keeps its verdict if it was slow.
func (d *Desk) keepResult(command func() error) error {
	start := d.Now()
	d.state.Result = ""
	err := command()
	switch {
	case d.Now().Sub(start) <= patience:
	case err != nil:
		d.state.Result = err.Error()
	default:
		d.state.Result = handedOn
	}
	return err
}

const handedOn = "your work was handed on."

// readResult prints the verdict of a slow command. Success goes without saying
// when there is other mail.
func (d *Desk) readResult() {
	if r := d.state.Result; r != "" && (r != handedOn || !waiting(d.box())) {
		d.say("LAST RESULT: %s", r)
	}
	d.state.Result = ""
}
