package plan

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"swarmforge/constitution"
	"swarmforge/internal/refusal"
	"swarmforge/internal/text"
	"swarmforge/internal/tomlfile"
	"swarmforge/tools/plan/claim"
)

// maxProblems is how many mistakes are reported at once.
const maxProblems = 20

const tooManyTasks = "the plan has more than %d tasks; split it into smaller plans"

// Parse reads a plan that the team in config is to run. Errors call it name.
func Parse(name, src string, config *constitution.Config) (*Plan, error) {
	if tomlfile.ListsOver(src, MaxTasks) { // reading them all would take seconds
		return nil, refusal.Errorf("%s: "+tooManyTasks, name, MaxTasks)
	}
	p := &Plan{}
	file, err := tomlfile.Parse(name, src)
	if err == nil {
		err = file.Decode(p)
	}
	if err != nil {
		lines := strings.Split(err.Error(), "\n")
		return nil, refusal.Errorf("%s", strings.Join(lines[:min(len(lines), maxProblems)], "\n"))
	}
	return p, p.check(config, file.Errorf)
}

// Check refuses a plan that cannot run, and fills in the defaults of one that can.
func (p *Plan) Check(config *constitution.Config) error {
	return p.check(config, func(_ tomlfile.Key, format string, args ...any) error { return fmt.Errorf(format, args...) })
}

type checker struct {
	*Plan
	config   *constitution.Config
	errorf   func(tomlfile.Key, string, ...any) error
	index    map[string]int
	problems []error
}

func (p *Plan) check(config *constitution.Config, errorf func(tomlfile.Key, string, ...any) error) error {
	c := &checker{Plan: p, config: config, errorf: errorf, index: map[string]int{}}
	if c.head(); len(p.Tasks) <= MaxTasks {
		for i := range p.Tasks {
			p.Tasks[i].tidy()
			c.brief(i)
			c.files(i)
			c.route(i)
		}
		for i := range p.Tasks {
			c.after(i)
		}
		c.cycles()
		c.pauses()
	}
	if len(c.problems) > 0 {
		return refusal.Errorf("%w", errors.Join(c.problems...))
	}
	return nil
}

func (c *checker) full() bool { return len(c.problems) >= maxProblems }

func (c *checker) fail(key tomlfile.Key, format string, args ...any) {
	if !c.full() {
		c.problems = append(c.problems, c.errorf(key, format, args...))
	}
}

// failTask records a mistake in one key of a task.
func (c *checker) failTask(i int, key, format string, args ...any) {
	name := cmp.Or(text.Cut(c.Tasks[i].ID, MaxID), strconv.Itoa(i+1))
	c.fail(tomlfile.Key{"task", strconv.Itoa(i), key}, "task %s %s", name, fmt.Sprintf(format, args...))
}

// IsName reports whether s may name a plan or a task, given room for so many characters.
func IsName(s string, room int) bool {
	return s != "" && len(s) <= room && s[0] != '-' && strings.Trim(s, "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
}

func (c *checker) head() {
	c.Name, c.Goal, c.Strategy = fold(c.Name), strings.TrimSpace(c.Goal), fold(c.Strategy)
	if !IsName(c.Name, MaxName) {
		c.fail(tomlfile.Key{"name"}, "%.40q cannot name a plan and its branch; set name to at most %d of a-z, 0-9, - and _", c.Name, MaxName)
	}
	if c.Goal == "" || len(c.Goal) > MaxBrief {
		c.fail(tomlfile.Key{"goal"}, "the plan needs a goal of at most %d KB; say in a line what it is for", MaxBrief>>10)
	}
	if c.Strategy != "" && !IsName(c.Strategy, MaxName) {
		c.fail(tomlfile.Key{"strategy"}, "%.40q cannot name a strategy; use one word, such as feature", c.Strategy)
	}
	if len(c.Tasks) == 0 {
		c.fail(nil, "the plan has no task; add a [[task]], or start from `swarm plan draft GOAL`")
	} else if len(c.Tasks) > MaxTasks {
		c.fail(nil, tooManyTasks, MaxTasks)
	}
}

func (c *checker) pauses() {
	phases := c.Phases()
	for _, phase := range c.PauseAfter {
		if _, known := slices.BinarySearch(phases, phase); !known {
			c.fail(tomlfile.Key{"pause_after"}, "pause_after names phase %d, which has no task; remove it", phase)
		}
	}
}

func (c *checker) brief(i int) {
	t := c.Tasks[i]
	if !IsName(t.ID, MaxID) {
		c.failTask(i, "id", "needs an id of at most %d of a-z, 0-9, - and _", MaxID)
	} else if _, taken := c.index[t.ID]; taken {
		c.failTask(i, "id", "has the id of an earlier one; rename it")
	} else {
		c.index[t.ID] = i
	}
	if t.Change == "" {
		c.failTask(i, "change", "has no change; say what is true when it is done")
	}
	if t.DoneWhen == "" {
		c.failTask(i, "done_when", "has no done_when; give a command that exits 0 when it is done")
	}
	if len(t.Change)+len(t.DoneWhen)+len(t.OutOfScope)+len(t.Context) > MaxBrief {
		c.failTask(i, "context", "has more than %d KB of text; commit it as a file and name that", MaxBrief>>10)
	}
	if t.Phase < 1 {
		c.failTask(i, "phase", "is in phase %d; count phases from 1", t.Phase)
	}
	if b := t.Budget; min(b.Minutes, b.ToolCalls, b.Tokens) < 0 || b.Cost < 0 || math.IsNaN(b.Cost) || math.IsInf(b.Cost, 0) {
		c.failTask(i, "budget", "has the budget %s; give positive numbers", b)
	}
}

func (c *checker) files(i int) {
	if err := CheckFiles(c.Tasks[i].Files); err != nil {
		c.failTask(i, "files", "%v", err)
	}
}

// CheckFiles refuses rules that cannot name files of the repository. The error
// is worded to follow the name of what has them.
func CheckFiles(rules []string) error {
	switch {
	case !slices.ContainsFunc(rules, claim.Covers):
		return errors.New("has no files; list what it may change, in gitignore syntax")
	case len(rules) > MaxRules:
		return fmt.Errorf("lists %d files; name their folders, in at most %d entries", len(rules), MaxRules)
	}
	for _, rule := range rules {
		_, malformed := path.Match(rule, "")
		_, escaped, _ := strings.Cut(rule, `\`)
		switch {
		case len(rule) > MaxRule:
			return fmt.Errorf("has the file rule %.40q; keep it to %d bytes", rule, MaxRule)
		case escaped != "" && !strings.ContainsAny(escaped[:1], `[]?#! `), text.Plain(rule) != rule, strings.ContainsAny(rule, "\t\n"):
			return fmt.Errorf("has the file rule %.60q; separate folders with /, also on Windows", rule)
		case malformed != nil:
			return fmt.Errorf("has the malformed file rule %.60q; write a bracket in a name as \\[", rule)
		case slices.Contains(strings.Split(rule, "/"), ".."):
			return fmt.Errorf("has the file rule %.60q; spell it from the top of the repository", rule)
		}
	}
	return nil
}

// route settles who gets a task, and refuses a route that a plan's task cannot take.
func (c *checker) route(i int) {
	t, first := &c.Tasks[i], c.config.Roles[0]
	if t.To == "" && len(first.Next) == 0 {
		c.failTask(i, "to", "has no worker, as no role follows %s; add one with a worktree to the conf", first.Base)
		return
	} else if t.To == "" {
		t.To = first.Next[0]
	}
	members := c.config.Members(t.To)
	switch {
	case len(members) == 0:
		var known []string
		for _, r := range c.config.Roles {
			known = append(known, r.Base)
		}
		c.failTask(i, "to", "goes to the unknown role %.40q%s", t.To, text.Suggest(t.To, slices.Compact(known)))
		return
	case len(members) == 1:
		t.To = members[0].Name
	default:
		t.To = members[0].Base
	}
	for r := members[0]; ; r = c.config.Members(r.Next[0])[0] {
		switch {
		case r.InRoot():
			c.failTask(i, "to", "would pass %s, which works in your checkout; give that role a worktree, or set to = a later role", r.Base)
		case len(r.Next) > 1:
			c.failTask(i, "to", "would land more than once, as %s hands on to %s; give that role one next", r.Base, text.List(r.Next, 5))
		case len(r.Next) == 1:
			continue
		}
		return
	}
}

func (c *checker) after(i int) {
	t := c.Tasks[i]
	for _, id := range t.After {
		switch j, known := c.index[id]; {
		case c.full():
		case !known:
			c.failTask(i, "after", "comes after the unknown task %.50q%s", id, text.Suggest(id, c.ids()))
		case c.Tasks[j].Phase > t.Phase:
			c.failTask(i, "after", "of phase %d comes after %s of phase %d, so neither can start; move one", t.Phase, id, c.Tasks[j].Phase)
		}
	}
}

func (p *Plan) ids() []string {
	ids := make([]string, len(p.Tasks))
	for i, t := range p.Tasks {
		ids[i] = t.ID
	}
	return ids
}

func (c *checker) cycles() {
	const open, closed = 1, 2
	marks := make([]int, len(c.Tasks))
	var way []string
	var visit func(i int)
	visit = func(i int) {
		switch id := c.Tasks[i].ID; marks[i] {
		case closed:
		case open:
			if !c.full() {
				cycle := strings.Join(way[slices.Index(way, id):], " → ")
				c.failTask(i, "after", "waits for itself (%s → %s); remove one of these from its after", text.Cut(cycle, 300), id)
			}
		default:
			marks[i], way = open, append(way, id)
			for _, before := range c.Tasks[i].After {
				if j, known := c.index[before]; known {
					visit(j)
				}
			}
			marks[i], way = closed, way[:len(way)-1]
		}
	}
	for i := range c.Tasks {
		visit(i)
	}
}
