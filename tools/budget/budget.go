// Package budget holds a swarm, its roles and its tasks to their budgets. What
// has used its budget is stopped, and keeps its mail and its work.
package budget

import (
	"errors"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"swarmforge/adapters"
	"swarmforge/constitution"
	"swarmforge/handoff"
	"swarmforge/handoff/ledger"
	"swarmforge/handoff/post"
	"swarmforge/internal/background"
	"swarmforge/internal/durable"
	"swarmforge/internal/journal"
	"swarmforge/tools/tokens"
)

const (
	// Why is the reason for which roles are halted and mail is held.
	Why = "budget"

	// interval is the least time between two counts. A slow count waits
	// restFactor times as long as it took.
	interval    = time.Second
	restFactor  = 20
	longestRest = 10 * time.Second
	never       = time.Hour

	termsFile = "budgets.json"
)

// terms are what sets one open task apart from the settings.
type terms struct {
	// Brief is the budget header of its mail.
	Brief string `json:"brief,omitempty"`
	// Extra is how many times over the person has allowed its budget again, and
	// Spent how many times over it was used when it was stopped.
	Extra float64 `json:"extra,omitempty"`
	Spent float64 `json:"spent,omitempty"`
}

// Options connect a Keeper to the running agents. Without them, it only upholds
// what was decided before.
type Options struct {
	// Count is called on another goroutine, and Poke once it has returned.
	Count func(tokens.Scope) (tokens.Report, error)
	Poke  func()
	// Interrupt ends the turn of a halted role.
	Interrupt func(role string)
}

// Keeper is the daemon's part that keeps the budgets. It is for one goroutine.
type Keeper struct {
	Options
	office *post.Office
	book   *ledger.Book

	limited bool // the settings have a budget
	terms   map[string]terms
	unsaved bool

	job background.Job[tally]
	// next is the earliest next count, and stale is set if one is needed.
	next  time.Time
	stale bool
	// stirred is when something last happened that a log may not show yet.
	stirred time.Time
	// enforcing is set while anything may be stopped.
	enforcing bool
	// cut holds the roles whose turn was ended for the present stop.
	cut map[string]bool
}

type tally struct {
	tokens.Report
	began time.Time
	err   error
}

// Open returns the keeper of an office's budgets.
func Open(office *post.Office, o Options) (*Keeper, error) {
	team := office.Team
	k := &Keeper{Options: o, office: office, book: office.Book, terms: map[string]terms{}, cut: map[string]bool{}, stale: true, enforcing: true}
	if err := durable.ReadJSON(team.Project.State(termsFile), &k.terms); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, errors.Join(err, errors.New("delete that file; it holds only the budgets of open tasks"))
	}
	k.limited = perSwarm(team.Config.Limits) != allowance{} || perTask(team.Config.Limits) != allowance{} ||
		slices.ContainsFunc(team.Members, func(m *handoff.Member) bool {
			return perRole(m.Limits) != allowance{} || perTask(m.Limits) != allowance{}
		})
	office.HoldBy(k.hold)
	office.Retriers = append(office.Retriers, k.retry)
	k.book.Subscribe(k.notice)
	k.reconsider()
	return k, nil
}

// reconsider judges at once what an earlier daemon stopped, so that the start
// which raises a budget does not report it as spent.
func (k *Keeper) reconsider() {
	if k.Count != nil && k.stopsAny() {
		k.weigh(k.count(k.office.Now()))
	}
}

func (k *Keeper) notice(e journal.Event) {
	switch e.Type {
	case journal.Landed, journal.Ended, journal.Cancelled:
		if k.book.Tasks[e.Task] == nil {
			k.setTerms(e.Task, terms{})
			k.book.Clear(prefix + stop + ofTask + e.Task)
			k.book.Clear(prefix + warn + ofTask + e.Task)
		}
	case journal.State, journal.Delivered, journal.Taken, journal.Completed:
		k.stirred, k.stale = e.Time, true
	}
}

// hold notes the budget that mail brings, and holds the work of a stopped task,
// so that it keeps no role from other tasks. Finished work may still land.
func (k *Keeper) hold(m *handoff.Message) *post.Hold {
	if !m.IsWork() {
		return nil
	}
	task, brief := m.Get(handoff.Task), m.Get(constitution.BudgetHeader)
	if t := k.terms[task]; perTask(constitution.Limits{}.With(brief)) != (allowance{}) {
		t.Brief = brief
		k.setTerms(task, t)
	}
	if k.stopped(ofTask + task) {
		return &post.Hold{Why: Why, Text: task + " waits for a larger budget"}
	}
	return nil
}

func (k *Keeper) stopped(of string) bool { return k.book.Attention[prefix+stop+of].Key != "" }

func (k *Keeper) stopsAny() bool {
	for key := range k.book.Attention {
		if strings.HasPrefix(key, prefix+stop) {
			return true
		}
	}
	return false
}

func (k *Keeper) setTerms(task string, t terms) {
	if k.terms[task] == t {
		return
	}
	if k.terms[task], k.unsaved = t, true; t == (terms{}) {
		delete(k.terms, task)
	}
}

// retry allows a task as much again as its budget, from where it stands.
func (k *Keeper) retry(a ledger.Attention) string {
	t := k.terms[a.Task]
	if a.Key != prefix+stop+ofTask+a.Task || t.Spent <= t.Extra {
		return ""
	}
	t.Extra = t.Spent
	k.setTerms(a.Task, t)
	k.book.Clear(a.Key)
	k.stale = true
	return a.Task + " may use as much again as its budget."
}

// Step does what is due, and returns how long until more may be.
func (k *Keeper) Step() (time.Duration, error) {
	wait := never
	switch {
	case k.Count == nil:
	case k.limited || len(k.terms) > 0:
		wait = k.watch()
	case k.enforcing: // the budgets are gone
		k.book.SetAttention(prefix)
	}
	if k.enforcing {
		k.enforce()
	}
	if !k.unsaved {
		return wait, nil
	}
	err := durable.WriteJSON(k.office.Team.Project.State(termsFile), k.terms)
	k.unsaved, k.enforcing = err != nil, true
	return wait, err
}

// watch counts as long as the agents may be spending.
func (k *Keeper) watch() time.Duration {
	now := k.office.Now()
	if t, ok := k.job.Result(); ok {
		k.next = now.Add(min(max(interval, restFactor*now.Sub(t.began)), longestRest))
		k.stale = t.err != nil || t.began.Sub(k.stirred) < interval || k.busy()
		k.weigh(t)
	}
	switch {
	case k.job.Running() || !k.stale:
		return never
	case now.Before(k.next):
		return k.next.Sub(now)
	}
	k.job.Start(func() tally { return k.count(now) }, k.Poke)
	return never
}

func (k *Keeper) count(now time.Time) tally {
	report, err := k.Count(tokens.Scope{Tasks: tokens.OpenTasks})
	return tally{report, now, err}
}

func (k *Keeper) busy() bool {
	return slices.ContainsFunc(k.office.Team.Members, func(m *handoff.Member) bool {
		state := adapters.State(k.book.Role(m.Name).State)
		return state == adapters.Busy || k.office.Inbox(m.Name).Holding != nil
	})
}

// weigh puts the verdict on a count on the attention list.
func (k *Keeper) weigh(t tally) {
	if t.err != nil { // what was stopped stays so
		k.book.Flag(ledger.Attention{Key: prefix + "blind", Text: "budgets are not kept: " + t.err.Error(), Command: "sf-tokens"})
		return
	}
	team, open := k.office.Team, k.book.TaskNames()
	list := accounts(team, open, k.terms, t.Report)
	spent := map[string]float64{}
	for _, a := range list {
		if part, _, _ := a.spent(); a.task != "" && part >= 1+a.extra {
			spent[a.task] = max(spent[a.task], math.Ceil(10*part)/10)
		}
	}
	for _, task := range open {
		own := k.terms[task]
		own.Spent = spent[task]
		k.setTerms(task, own)
	}
	settings := filepath.Join(filepath.Dir(team.Config.ConfFile), constitution.SettingsName)
	k.book.SetAttention(prefix, judge(list, t.Report, settings)...)
	k.enforcing = true
}

// enforce halts the roles that are stopped, or have the work of a task that is.
// It ends the turn of each that is spending what it has not got.
func (k *Keeper) enforce() {
	k.enforcing = k.stopsAny()
	for _, m := range k.office.Team.Members {
		halted, spending := k.verdict(m.Name)
		k.book.Halt(m.Name, Why, halted)
		if spending && !k.cut[m.Name] && k.Interrupt != nil {
			k.Interrupt(m.Name)
		}
		k.cut[m.Name] = spending
	}
}

// verdict reports whether a role is halted, and whether that is for what it does
// now, and not just for mail that waits.
func (k *Keeper) verdict(role string) (halted, spending bool) {
	if k.stopped(ofSwarm) || k.stopped(ofRole+role) {
		return true, true
	}
	for _, m := range k.book.Role(role).Mail {
		if ledger.IsWork(m.Kind) && k.stopped(ofTask+m.Task) {
			halted, spending = true, spending || m.Taken
		}
	}
	return halted, spending
}
