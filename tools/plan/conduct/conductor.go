// Package conduct runs plans inside the daemon: it takes them past the critic
// and the person, sends out their tasks, keeps the reservations, and tells the
// person when a plan needs them. The post office lands the finished tasks.
package conduct

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/handoff/post"
	"swarmforge/internal/durable"
	"swarmforge/internal/git"
	"swarmforge/internal/journal"
	"swarmforge/tools/plan"
	"swarmforge/tools/plan/claim"
)

// Conductor runs a project's open plans. It is for the daemon's one goroutine.
type Conductor struct {
	// Lessons, if set, returns lines to add to a task's brief, or "".
	Lessons func(p *plan.Plan, t plan.Task) string
	// Dead, if set, reports whether a role stays down until the person acts.
	Dead func(*ledger.Role) bool

	office   *post.Office
	book     *ledger.Book
	team     *handoff.Team
	repo     git.Repo
	runs     []*run
	reserved []reservation
	// due is set when something has happened that may let a task start.
	due bool
	// lingering is set while a command of a dead worker still runs. Its end is no event.
	lingering bool
}

// run is an open plan, and what must still reach the disk or the post.
type run struct {
	*plan.Run
	schedule plan.Schedule
	// notes go with the charter, and work with the progress.
	notes, work       errands
	amended, advanced bool // the charter, or the progress, is not saved
	// sent holds, by id, the workers whose task has not reached their inbox.
	sent map[string]string
}

// errands are stored in the file whose change calls for them, and then done. So
// a crash neither loses nor repeats one.
type errands struct {
	// Staged names mail to publish.
	Staged []string `json:"staged,omitempty"`
	// Withdrawn holds pairs of a role and an item to take from it.
	Withdrawn [][2]string `json:"withdrawn,omitempty"`
}

// Open takes up the project's plans where they stood, and registers its requests.
func Open(office *post.Office) (*Conductor, error) {
	c := &Conductor{office: office, book: office.Book, team: office.Team, repo: git.Repo{Dir: office.Team.Project.Root}, due: true}
	c.book.Subscribe(c.observe)
	c.handleProposals()
	c.handleReservations()
	office.Retriers = append(office.Retriers, c.retry)

	// A file that cannot be read stops its plan, and must not stop the mail.
	runs, damage := plan.Runs(c.team.Project)
	if damage = errors.Join(damage, c.loadReservations()); damage != nil {
		c.book.Flag(ledger.Attention{Key: "plans", Text: "a plan's state is damaged; restore or remove it: " + damage.Error(), Command: "swarm"})
	} else {
		c.book.Clear("plans")
	}
	for _, stored := range runs {
		if stored.Closed != "" {
			c.book.SetAttention(attentionPrefix(stored.Plan.Name))
		} else if err := c.resume(stored); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (c *Conductor) resume(stored *plan.Run) error {
	r := c.adopt(stored)
	// Both were read a moment ago, unless there is no progress yet.
	_ = durable.ReadJSON(c.path(r, plan.CharterFile), &r.notes)
	_ = durable.ReadJSON(c.path(r, plan.ProgressFile), &r.work)
	for id, record := range r.Records {
		if record.State == plan.Running && c.book.Tasks[r.Plan.TaskName(id)] == nil {
			r.sent[id] = record.Worker
		}
	}
	_, err := journal.Read(ledger.JournalPath(c.team.Project), max(r.Offset, r.Since), mentions(r.Plan.Name), func(e journal.Event) { c.follow(r, e) })
	return err
}

func (c *Conductor) adopt(stored *plan.Run) *run {
	r := &run{Run: stored, sent: map[string]string{}}
	c.reschedule(r)
	c.runs = append(c.runs, r)
	return r
}

func (c *Conductor) forget(r *run) {
	c.runs, c.due = slices.DeleteFunc(c.runs, func(other *run) bool { return other == r }), true
}

func (c *Conductor) reschedule(r *run) {
	rev := r.Base
	if r.Begun {
		rev = handoff.PlanRef(r.Plan.Name)
	}
	r.schedule = plan.NewSchedule(r.Run, claim.TreeAt(c.repo, rev))
}

func (c *Conductor) run(name string) *run {
	if i := slices.IndexFunc(c.runs, func(r *run) bool { return r.Plan.Name == name }); i >= 0 {
		return c.runs[i]
	}
	return nil
}

func (c *Conductor) path(r *run, file string) string {
	return plan.Path(c.team.Project, r.Plan.Name, file)
}

// idleWait is the wait of a conductor that has nothing to do.
const idleWait = time.Hour

// lingerWait is how soon a dead worker's desk is looked at again.
const lingerWait = time.Second

// Step does what is due, and returns how long until more may be.
func (c *Conductor) Step() (time.Duration, error) {
	wait, err := c.expire()
	if !c.due {
		return wait, err
	}
	// A plan's files say that they cover the journal up to its present end.
	if err := c.book.Commit(); err != nil {
		return wait, err
	}
	c.lingering = false
	for _, r := range c.runs {
		err = errors.Join(err, c.conduct(r))
	}
	if c.due = err != nil || c.lingering; c.lingering {
		wait = min(wait, lingerWait)
	}
	return wait, err
}

func (c *Conductor) conduct(r *run) error {
	if err := c.save(r); err != nil {
		return err
	}
	if len(r.Plan.Tasks) > 0 {
		if err := c.begin(r); err != nil {
			return err
		}
		if err := errors.Join(c.passPhases(r), c.relieve(r), c.dispatch(r)); err != nil {
			return err
		}
	}
	c.flag(r)
	return c.save(r)
}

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
