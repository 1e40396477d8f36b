package desk

// Rehearse shows inspect the handoff that the role would make now, without its
// mail, and prints what inspect says of it.
func (d *Desk) Rehearse(inspect func(Inspection) (string, error)) error {
	return d.sit(func() error {
		w, err := d.current()
		if err != nil {
			return err
		}
		own, err := d.own("HEAD", w)
		if err == nil {
			err = checkCount(own)
		}
		if err != nil {
			return err
		}
		var verdict string
		err = d.keepResult(func() (err error) {
			verdict, err = inspect(Inspection{Answers: w.Items, Commit: "HEAD", Own: hashes(own), Orders: d.orders})
			return err
		})
		if d.state.Result == handedOn {
			d.state.Result = verdict
		}
		if verdict != "" {
			d.say("%s", verdict)
		}
		return err
	})
}
