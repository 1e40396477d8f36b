package desk

import "swarmforge/handoff"

// Send queues a note, and returns its file. It does not wait for the role's
// other commands.
func (d *Desk) Send(note *handoff.Message) (string, error) {
	if err := d.box().Make(); err != nil {
		return "", err
	}
	s, err := readState(d.box())
	if err != nil {
		return "", err
	}
	if s.Thread != "" && note.Wakes() {
		note.Set(handoff.Trail, extend(s.Thread, d.Me.Name))
	}
	return d.box().Send(note, d.Now())
}
