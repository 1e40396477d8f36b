package constitution

import (
	"slices"
	"strings"

	"swarmforge/internal/text"
)

const windowForm = "window ROLE AGENT WORKTREE [task|batch] [forward-only|back-one|back-all] [agent arguments...]"

// The two optional words of a window line.
var (
	modeWords = []string{"task", "batch"}
	copyWords = []string{"forward-only", string(BackOne), string(BackAll)}
)

// conf is what a conf says, before settings are applied to it.
type conf struct {
	*findings
	roles []Role
	cards []card
}

type card struct {
	name  string
	line  int
	roles []string
}

func parseConf(found *findings, src string, getenv func(string) (string, bool)) *conf {
	c := &conf{findings: found}
	for i, line := range strings.Split(src, "\n") {
		if len(c.roles) > MaxRoles {
			c.fail(i, "more than %d roles; remove some", MaxRoles)
			break
		}
		c.parseLine(i+1, line, getenv)
	}
	if len(c.roles) == 0 && len(c.errs) == 0 {
		c.fail(1, "no roles; add a line of the form: %s", windowForm)
	}
	return c
}

func (c *conf) parseLine(n int, line string, getenv func(string) (string, bool)) {
	words, err := splitLine(line, getenv)
	keyword := ""
	if len(words) > 0 {
		keyword = strings.ToLower(words[0].text)
	}
	isWindow := keyword == "window" || keyword == "window-invisible"
	switch {
	case keyword == "lieutenant":
		c.notice(n, "Lieutenant belongs to a multi-project host, which is not supported, so the line is passed over")
	case err != nil:
		c.fail(n, "%v", err)
		if isWindow {
			c.declareBroken(n, words[1:])
		}
	case isWindow:
		c.parseWindow(n, words[1:], keyword == "window-invisible")
	case keyword == "card":
		c.parseCard(n, words[1:])
	case len(words) > 0:
		c.fail(n, "a line cannot start with %q%s", text.Cut(words[0].raw, 40),
			text.Suggest(keyword, []string{"window", "window-invisible", "card"}))
	}
}

// declareBroken records the role of a line in error, so that what refers to it
// is not reported too.
func (c *conf) declareBroken(n int, words []word) {
	if len(words) > 0 {
		c.roles = append(c.roles, Role{Name: words[0].text, Base: words[0].text, Line: n})
	}
}

func (c *conf) parseWindow(n int, words []word, invisible bool) {
	if len(words) < 3 || words[1].text == "" {
		c.fail(n, "a window needs a role, an agent and a worktree; write: %s", windowForm)
		c.declareBroken(n, words)
		return
	}
	r := Role{
		Name: words[0].text, Base: words[0].text, Line: n,
		Agent: words[1].text, Worktree: words[2].text, Invisible: invisible,
	}
	if lower := strings.ToLower(r.Worktree); (Role{Worktree: lower}).InRoot() {
		r.Worktree = lower
	}
	for _, problem := range []string{roleNameProblem(r.Name), worktreeNameProblem(r.Worktree)} {
		if problem != "" {
			c.fail(n, "%s", problem)
		}
	}

	var raw []string
	for _, w := range c.parseOptions(&r, words[3:]) {
		r.Args = append(r.Args, w.text)
		if w.raw != "" {
			raw = append(raw, w.raw)
		}
	}
	r.RawArgs = strings.Join(raw, " ")
	c.roles = append(c.roles, r)
}

// parseOptions takes the optional words, in either order, and returns the
// agent's arguments. A quoted word is always an argument.
func (c *conf) parseOptions(r *Role, words []word) []word {
	var mode, copies string
	for ; len(words) > 0; words = words[1:] {
		option, slot := strings.ToLower(words[0].raw), &mode
		if slices.Contains(copyWords, option) {
			slot = &copies
		} else if !slices.Contains(modeWords, option) {
			near, edits := text.Nearest(option, slices.Concat(modeWords, copyWords))
			if edits <= 2 && startsWithLetter(option) {
				c.notice(r.Line, "%q goes to the agent as an argument; did you mean %q?", words[0].raw, near)
			}
			break
		}
		if *slot != "" {
			c.fail(r.Line, "%q cannot follow %q; keep one, or quote it if it is the agent's argument", option, *slot)
		}
		*slot = option
	}
	r.Batch = mode == "batch"
	if copies != "forward-only" {
		r.Copies = Copies(copies)
	}
	return words
}

func (c *conf) parseCard(n int, words []word) {
	if len(words) < 2 {
		c.fail(n, "a card needs a name and its roles; write: card NAME ROLE...")
		return
	}
	route := card{name: words[0].text, line: n}
	if problem := cardNameProblem(route.name); problem != "" {
		c.fail(n, "%s", problem)
	}
	for _, w := range words[1:] {
		route.roles = append(route.roles, w.text)
	}
	c.cards = append(c.cards, route)
}

// index returns the position of a role, named in any case, or -1.
func (c *conf) index(name string) int {
	return slices.IndexFunc(c.roles, func(r Role) bool { return strings.EqualFold(r.Base, name) })
}

// suggest ends the message about a role that the conf does not have.
func (c *conf) suggest(name string) string {
	if len(c.errs) > maxProblems {
		return "" // it would not be shown
	}
	names := make([]string, len(c.roles))
	for i, r := range c.roles {
		names[i] = r.Base
	}
	return text.Suggest(name, names)
}
