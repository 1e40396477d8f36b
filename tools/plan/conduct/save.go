package conduct

import (
	"errors"
	"os"
	"path/filepath"

	"swarmforge/handoff"
	"swarmforge/internal/durable"
	"swarmforge/tools/plan"
)

// errands are stored in the file whose change calls for them, and then done. So
// a crash neither loses nor repeats one.
type errands struct {
	// Staged names mail to publish.
	Staged []string `json:"staged,omitempty"`
	// Withdrawn holds pairs of a role and an item to take from it.
	Withdrawn [][2]string `json:"withdrawn,omitempty"`
}

func (e errands) any() bool { return len(e.Staged)+len(e.Withdrawn) > 0 }

// save stores what has changed of a run, and then does its errands.
func (c *Conductor) save(r *run) error {
	if r.amended {
		path := c.path(r, plan.CharterFile)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), durable.WriteJSON(path, storedCharter{r.Charter, r.notes})); err != nil {
			return err
		}
	}
	if r.advanced {
		r.Offset = c.book.Offset
		if err := durable.WriteJSON(c.path(r, plan.ProgressFile), storedProgress{r.Progress, r.work}); err != nil {
			return err
		}
	}
	r.amended, r.advanced = false, false
	return errors.Join(c.do(&r.notes), c.do(&r.work))
}

type (
	storedCharter struct {
		plan.Charter
		errands
	}
	storedProgress struct {
		plan.Progress
		errands
	}
)

// do does errands. Doing them again changes nothing.
func (c *Conductor) do(e *errands) error {
	if len(e.Staged) > 0 {
		if err := c.office.Publish(e.Staged...); err != nil {
			return err
		}
	}
	for _, w := range e.Withdrawn {
		if err := c.office.Withdraw(w[0], w[1]); err != nil {
			return err
		}
	}
	*e = errands{}
	return nil
}

// send adds mail to errands, and returns its name.
func (c *Conductor) send(e *errands, m *handoff.Message) (string, error) {
	name, err := c.office.Stage(m)
	if err == nil {
		e.Staged = append(e.Staged, name)
	}
	return name, err
}

// settle stores what a request changed before that is answered.
func (c *Conductor) settle(r *run) error {
	c.due = true
	if err := c.book.Commit(); err != nil {
		return err
	}
	return c.conduct(r)
}
