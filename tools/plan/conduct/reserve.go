package conduct

import (
	"fmt"
	"slices"
	"time"

	"swarmforge/handoff"
	"swarmforge/handoff/post"
	"swarmforge/internal/durable"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
	"swarmforge/tools/plan"
	"swarmforge/tools/plan/claim"
)

// Requests about reservations. Each takes a Wish.
const (
	OpReserve = "reserve"
	OpRelease = "release"
)

// Limits on reservations.
const (
	DefaultTerm     = 30 * time.Minute
	MaxTerm         = 8 * time.Hour
	maxReservations = 5000
)

// Wish is files to reserve, or to release: without any, all of the sender's.
type Wish struct {
	Rules  []string
	Shared bool
	Term   time.Duration
	// Sites are those of the rules. The sender surveys them, so that no mail waits for that.
	Sites claim.Sites
}

type reservation struct {
	plan.Reservation
	claim claim.Claim
}

func compile(r plan.Reservation) reservation { return reservation{r, r.Hold().Claim} }

func (c *Conductor) handleReservations() {
	post.Handle(c.office, OpReserve, post.Anyone, c.reserve)
	post.Handle(c.office, OpRelease, post.Anyone, c.release)
}

func (c *Conductor) loadReservations() error {
	stored, err := plan.Reservations(c.team.Project, c.office.Now())
	var rules []string
	for _, r := range stored {
		rules = append(rules, r.Rule)
	}
	sites := claim.Survey(c.repo, "HEAD", rules)
	for _, r := range stored {
		if r.Sites == nil { // a bare name would keep every folder
			r.Sites = sites.Of(r.Rule)
		}
		c.reserved = append(c.reserved, compile(r))
	}
	return err
}

func (c *Conductor) saveReservations(reserved []reservation) error {
	stored := make([]plan.Reservation, len(reserved))
	for i, r := range reserved {
		stored[i] = r.Reservation
	}
	if err := durable.WriteJSON(plan.ReservationsPath(c.team.Project), stored); err != nil {
		return err
	}
	c.reserved, c.due = reserved, true
	return nil
}

// holder returns in whose name a role reserves: that of the plan's task which it
// has in process, so that the files follow the task, or else its own.
func (c *Conductor) holder(role string) string {
	if role != handoff.Person {
		for _, m := range c.book.Role(role).Mail {
			if m.Taken && c.isRunning(m.Task) {
				return m.Task
			}
		}
	}
	return role
}

func (c *Conductor) isRunning(task string) bool {
	name, id := plan.SplitName(task)
	r := c.run(name)
	return r != nil && r.State(id) == plan.Running
}

// holds returns the files that are not free.
func (c *Conductor) holds() []plan.Hold {
	var holds []plan.Hold
	for _, r := range c.runs {
		holds = append(holds, r.schedule.Holds()...)
	}
	for _, r := range c.reserved {
		holds = append(holds, plan.Hold{Holder: r.Holder, Claim: r.claim})
	}
	return holds
}

// obstacle returns a task that an idle plan would start, and the reservation that
// keeps it from that for longer than the usual term.
func (c *Conductor) obstacle(r *run) (string, *reservation) {
	if len(c.reserved) == 0 || c.book.Orders.Paused || len(r.schedule.Holds()) > 0 {
		return "", nil
	}
	for _, s := range r.schedule.Next(c.idle(), nil) {
		files := claim.New(r.Sites, s.Task.Files...)
		for _, held := range c.reserved {
			if _, overlaps := files.Overlap(held.claim); overlaps && !c.isRunning(held.Holder) && held.Expires.Sub(c.office.Now()) > DefaultTerm {
				return r.Plan.TaskName(s.Task.ID), &held
			}
		}
	}
	return "", nil
}

// reserve grants all of a wish or none of it. Asking again renews.
func (c *Conductor) reserve(role string, w Wish) (string, error) {
	if err := plan.CheckFiles(w.Rules); err != nil {
		return "", refusal.Errorf("the reservation %w", err)
	}
	if w.Term <= 0 || w.Term > MaxTerm || len(c.reserved) >= maxReservations {
		return "", refusal.Errorf("a reservation lasts up to %v, and there may be %d of them; ask for less", MaxTerm, maxReservations)
	}
	if _, err := c.expire(); err != nil {
		return "", err
	}
	holder := c.holder(role)
	granted := slices.DeleteFunc(slices.Clone(c.reserved), func(r reservation) bool { return r.Holder == holder && slices.Contains(w.Rules, r.Rule) })
	for _, rule := range w.Rules {
		r := compile(plan.Reservation{Holder: holder, Rule: rule, Shared: w.Shared, Expires: c.office.Now().Add(w.Term), Sites: w.Sites.Of(rule)})
		if other := c.rival(r, role); other != "" {
			if top := claim.Anchor([]string{rule})[0]; c.rival(reservation{r.Reservation, claim.New(w.Sites, top)}, role) == "" {
				return "", refusal.Errorf("CONFLICT: %s matches in any folder, and one is held by %s. Nothing was reserved; give its whole path, as in %s.", rule, other, top)
			}
			return "", refusal.Errorf("CONFLICT: %s is held by %s. Nothing was reserved; do without it, or ask with `swarm send`.", rule, other)
		}
		granted = append(granted, r)
	}
	return fmt.Sprintf("RESERVED for %v: %s", w.Term, text.List(w.Rules, 8)), c.saveReservations(granted)
}

// rival describes who keeps a role from a reservation, or is "".
func (c *Conductor) rival(wanted reservation, role string) string {
	for _, r := range c.reserved {
		if _, clash := wanted.claim.Overlap(r.claim); clash && r.Holder != wanted.Holder && r.Holder != role && (!r.Shared || !wanted.Shared) {
			return fmt.Sprintf("%s for another %v", c.address(r.Holder), r.Expires.Sub(c.office.Now()).Round(time.Second))
		}
	}
	for _, r := range c.runs {
		others := slices.DeleteFunc(r.schedule.Holds(), func(h plan.Hold) bool { return h.Holder == wanted.Holder })
		if task := plan.Holder(others, wanted.claim); task != "" {
			return c.address(task) + " until that lands"
		}
	}
	return ""
}

// address spells a holder so that it can be written to.
func (c *Conductor) address(holder string) string {
	if name, id := plan.SplitName(holder); c.isRunning(holder) {
		return c.run(name).Records[id].Worker + " (" + holder + ")"
	}
	return holder
}

// release gives up the sender's reservations. The person may name anyone's.
func (c *Conductor) release(role string, w Wish) (string, error) {
	holder := c.holder(role)
	left := slices.DeleteFunc(slices.Clone(c.reserved), func(r reservation) bool {
		own, named := r.Holder == holder || r.Holder == role, slices.Contains(w.Rules, r.Rule)
		return own && len(w.Rules) == 0 || named && (own || role == handoff.Person)
	})
	n := len(c.reserved) - len(left)
	if n == 0 && len(w.Rules) > 0 {
		return "", refusal.Errorf("you have not reserved %s; `swarm reserve` lists what is", text.List(w.Rules, 8))
	}
	return "RELEASED: " + plan.Count(n, "reservation"), c.saveReservations(left)
}

// expire ends the reservations that have run out or lost their holder, and
// returns how long until the next runs out.
func (c *Conductor) expire() (time.Duration, error) {
	now, wait := c.office.Now(), idleWait
	over := func(r reservation) bool {
		if !r.Expires.After(now) {
			return true
		}
		wait = min(wait, r.Expires.Sub(now))
		if _, id := plan.SplitName(r.Holder); id != "" {
			return !c.isRunning(r.Holder)
		}
		return c.Dead != nil && r.Holder != handoff.Person && c.Dead(c.book.Role(r.Holder))
	}
	if !slices.ContainsFunc(c.reserved, over) {
		return wait, nil
	}
	err := c.saveReservations(slices.DeleteFunc(slices.Clone(c.reserved), over))
	return wait, err
}
