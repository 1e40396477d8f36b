package constitution

import (
	"slices"
	"strings"
)

// link settles each role's Next: by default the next line that is on the route.
func (s settings) link() {
	var following []string
	for i := len(s.roles) - 1; i >= 0; i-- {
		r := &s.roles[i]
		switch {
		case r.OffRoute && i == 0:
			s.failAt(roleKey(r.Base, "route"), "tasks start and end at the first role, so it cannot be off the route; put another role first in %s", s.confFile)
		case r.OffRoute && len(r.Next) > 0:
			s.failAt(roleKey(r.Base, "next"), "%s is off the route, so it has no next; remove next, or set route = true", r.Base)
		case r.OffRoute:
		case r.Next == nil:
			r.Next = following
		default:
			r.Next = s.resolveNext(*r)
		}
		if !r.OffRoute {
			following = []string{r.Base}
		}
	}
	s.checkCycles()
}

// resolveNext returns the roles that r.Next names, as the conf spells them.
func (s settings) resolveNext(r Role) []string {
	var next []string
	key := roleKey(r.Base, "next")
	for _, name := range r.Next {
		switch i := s.index(name); {
		case i < 0:
			s.failAt(key, "next names %q, which is no role in %s%s", name, s.confFile, s.suggest(name))
		case s.roles[i].OffRoute:
			s.failAt(key, "next names %s, which is off the route; set route = true in [role.%[1]s]", s.roles[i].Base)
		case !slices.Contains(next, s.roles[i].Base):
			next = append(next, s.roles[i].Base)
		}
	}
	return next
}

func (s settings) checkCycles() {
	visited := map[string]bool{}
	var visit func(path []string, name string)
	visit = func(path []string, name string) {
		if i := slices.Index(path, name); i >= 0 {
			s.reportCycle(path[i:])
			return
		}
		if visited[name] {
			return
		}
		visited[name] = true
		if i := s.index(name); i >= 0 {
			for _, next := range s.roles[i].Next {
				visit(append(path, name), next)
			}
		}
	}
	for _, r := range s.roles {
		visit(nil, r.Base)
	}
}

// reportCycle blames the last role of the cycle whose next the settings give.
// A cycle with none comes of a repeated name, which is reported as that.
func (s settings) reportCycle(cycle []string) {
	for _, name := range slices.Backward(cycle) {
		if key := roleKey(name, "next"); s.file.Has(key...) {
			s.failAt(key, "the route never ends (%s → %s); give its last role next = [], whose work then returns to the first",
				strings.Join(cycle, " → "), cycle[0])
			return
		}
	}
}

// resolveCards returns each card's roles, as the conf's windows spell them.
func (c *conf) resolveCards() map[string][]string {
	if len(c.cards) == 0 {
		return nil
	}
	cards, lines := map[string][]string{}, map[string]int{}
	for _, card := range c.cards {
		if line, taken := lines[strings.ToLower(card.name)]; taken {
			c.fail(card.line, "the card name %q is taken by line %d; rename one", card.name, line)
		}
		lines[strings.ToLower(card.name)] = card.line

		var route []string
		for _, name := range card.roles {
			switch i := c.index(name); {
			case i < 0:
				c.fail(card.line, "the card names %q, which is no role%s", name, c.suggest(name))
			case slices.Contains(route, c.roles[i].Base):
				c.fail(card.line, "the card names %s twice; name each role once, since work returns to the first by itself", name)
			default:
				route = append(route, c.roles[i].Base)
			}
		}
		cards[card.name] = route
	}
	return cards
}
