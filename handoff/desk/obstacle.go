package desk

import (
	"slices"
	"time"

	"swarmforge/handoff"
	"swarmforge/internal/durable"
	"swarmforge/internal/lock"
)

// Obstruct notes, from within Inspect, that only the person can get a task
// further. That holds until a handoff is sent, the task's item is finished, or
// Lift is called.
func (d *Desk) Obstruct(o Obstacle) { d.state.Stopped = o }

// sayStopped tells the agent if its work waits for the person.
func (d *Desk) sayStopped(w handoff.Work) bool {
	stopped := d.state.Stopped.Text != "" && slices.Contains(w.Tasks(), d.state.Stopped.Task)
	if stopped {
		d.say("STOPPED: %s waits for the person. End your turn.", d.state.Stopped.Task)
	}
	return stopped
}

// Lift removes what Obstruct noted at the desk of a mailbox's role. It waits
// only as long as a quick command takes, and then leaves the desk as it is.
func Lift(b handoff.Mailbox) error {
	release := lock.Try(lockPath(b))
	for i := 0; release == nil && i < 20; i++ {
		time.Sleep(5 * time.Millisecond)
		release = lock.Try(lockPath(b))
	}
	if release == nil {
		return nil
	}
	defer release()
	s, err := readState(b)
	if err != nil || s.Stopped == (Obstacle{}) {
		return err
	}
	s.Stopped, s.Result = Obstacle{}, ""
	return durable.WriteJSON(statePath(b), s)
}

// Obstacle is something that only the person can remove.
type Obstacle struct {
	Task   string `json:"task"`
	Text   string `json:"text"`
	Remedy string `json:"remedy"`
}
