// Package conduct runs plans inside the daemon: it takes them past the critic
// and the person, sends out their tasks, keeps the reservations, and tells the
// person when a plan needs them. The post office lands the finished tasks.
package conduct

import (
	"cmp"
	"errors"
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
	// handing lists who has just finished with a running task. Each stays busy for a
	// step, in which its mail is carried: a task that came back to it, since the
	// branch had moved, would otherwise wait behind the whole of its next one.
	handing []string
}

// run is an open plan, and what must still reach the disk or the post.
type run struct {
	*plan.Run
	schedule plan.Schedule
	// surveyed is the commit that its sites are of, and landed a later one, or "".
	surveyed, landed string
	// notes go with the charter, and work with the progress.
	notes, work       errands
	amended, advanced bool // the charter, or the progress, is not saved
	// sent holds, by id, the workers whose task has not reached their inbox.
	sent map[string]string
}

// Open takes up the project's plans where they stood, and registers its requests.
func Open(office *post.Office) (*Conductor, error) {
	c := &Conductor{office: office, book: office.Book, team: office.Team, repo: git.Repo{Dir: office.Team.Project.Root}, due: true}
	c.book.Subscribe(c.observe)
	c.handleProposals()
	c.handleReservations()
	office.Retriers = append(office.Retriers, c.retry)

	// A file that cannot be read stops its plan, and must not stop the mail.
	runs, damage := plan.Current(c.team.Project)
	if damage = errors.Join(damage, c.loadReservations()); damage != nil {
		c.book.Flag(ledger.Attention{Key: "plans", Text: "a plan's state is damaged; restore or remove it: " + damage.Error(), Command: "swarm"})
	} else {
		c.book.Clear("plans")
	}
	for _, stored := range runs {
		takeUp := c.resume
		if stored.Closed != "" {
			takeUp = c.shelve
		}
		if err := takeUp(stored); err != nil {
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
	c.survey(r)
	c.runs = append(c.runs, r)
	return r
}

func (c *Conductor) forget(r *run) {
	c.runs, c.due = slices.DeleteFunc(c.runs, func(other *run) bool { return other == r }), true
}

// survey finds where the names in a plan's rules are, on its branch as it stands.
func (c *Conductor) survey(r *run) {
	r.surveyed, r.landed = r.Base, ""
	if r.Begun {
		tip, _ := c.repo.Tip(handoff.PlanRef(r.Plan.Name)) // dispatch tells of a branch that is gone
		r.surveyed = cmp.Or(tip, r.Base)
	}
	r.Sites = claim.Survey(c.repo, r.surveyed, r.Plan.Rules())
	r.schedule = plan.NewSchedule(r.Run)
}

// resurvey takes in the files that have landed since.
func (c *Conductor) resurvey(r *run) {
	if r.landed != "" && r.Sites.Follow(c.repo, r.surveyed, r.landed, r.Plan.Rules()) {
		r.surveyed, r.landed, r.schedule = r.landed, "", plan.NewSchedule(r.Run)
	}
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
	if c.handing != nil {
		c.handing, c.due, wait = nil, true, 0
	}
	return wait, err
}

func (c *Conductor) conduct(r *run) error {
	if r.amended || r.notes.any() || r.work.any() {
		if err := c.save(r); err != nil {
			return err
		}
	}
	if len(r.Plan.Tasks) > 0 {
		c.resurvey(r)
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
