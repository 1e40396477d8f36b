package constitution

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"swarmforge/internal/text"
)

// Prompt returns a role's standing prompt: the constitution, its articles in the
// order of their names, and the role's own prompt. Each comes from the main
// checkout in root if it is there, and is built in otherwise.
func Prompt(root string, c *Config, r Role) (string, error) {
	parts, err := promptParts(root, c, r)
	if err != nil {
		return "", err
	}
	s := situate(c, r)
	s.Plans = strings.EqualFold(r.Base, "conductor") && parts[len(parts)-1].path == ""
	if guide := filepath.Join(root, ReviewGuide); exists(guide) {
		s.Guide = guide
	}
	var sections []string
	for _, p := range parts {
		section, err := p.render(s)
		if err != nil {
			return "", fmt.Errorf("prompt of %s: %w", r.Name, err)
		}
		if section = strings.TrimSpace(section); section != "" {
			sections = append(sections, section)
		}
	}
	prompt := strings.Join(sections, "\n\n") + "\n"
	if len(prompt) > MaxPromptSize {
		return "", fmt.Errorf("prompt of %s: %d KB is over the limit of %d KB; shorten the files in %s/",
			r.Name, len(prompt)>>10, MaxPromptSize>>10, projectDir)
	}
	return prompt, nil
}

// Rules returns a role's Prompt less what it says of the team and the route.
// The program does the routing, so a conversation can outlast a change to those.
func Rules(root string, c *Config, r Role) (string, error) {
	alone := *c
	r.Next, r.OffRoute = []string{"another"}, false
	alone.Roles, alone.Cards = []Role{r}, nil
	if c.Roles[0].Base != r.Base {
		alone.Roles = []Role{{}, r}
	}
	return Prompt(root, &alone, r)
}

// part is a project's file, which is taken word for word, or else a built-in
// template over a situation.
type part struct{ path, builtin string }

func promptParts(root string, c *Config, r Role) ([]part, error) {
	own := map[string]map[string]string{}
	for _, dir := range []string{".", articlesDir, rolesDir} {
		files, err := promptFiles(root, dir)
		if err != nil {
			return nil, err
		}
		own[dir] = files
	}
	pick := func(dir, name string) part { return part{own[dir][name], path.Join(dir, name+promptExt)} }

	articles := slices.Collect(maps.Keys(own[articlesDir]))
	if !c.OwnConstitution {
		articles = append(articles, builtinNames(articlesDir, promptExt)...)
	}
	slices.Sort(articles)

	parts := []part{pick(".", constitutionName)}
	for _, name := range slices.Compact(articles) {
		parts = append(parts, pick(articlesDir, name))
	}
	role := pick(rolesDir, strings.ToLower(r.Base))
	if !isBuiltinRole(strings.ToLower(r.Base)) {
		role.builtin = "general-role" + promptExt
	}
	return append(parts, role), nil
}

func (p part) render(s situation) (string, error) {
	if p.path != "" {
		prompt, err := text.ReadFile(p.path, MaxPromptSize)
		if i := text.Garbled(prompt); i >= 0 {
			return "", fmt.Errorf("%s:%d: %w", p.path, 1+strings.Count(prompt[:i], "\n"), text.ErrGarbled)
		}
		return prompt, err
	}
	var b strings.Builder
	err := builtinTemplate(p.builtin).Execute(&b, s)
	return b.String(), err
}

// situation is what the built-in prompts know of a role's place in the swarm.
type situation struct {
	Role
	// IsFirst is set for the role that the person talks to.
	IsFirst bool
	// Plans is set for the built-in conductor. A task that it started by itself
	// would pass neither the critic nor the person.
	Plans bool
	// Team holds the Base names of the other roles.
	Team  []string
	Cards []string
	// Restricted is set if Owns limits what the role may change.
	Restricted bool
	// Guide is the path of the project's ReviewGuide, if it has one.
	Guide string
	// Standard holds from that quality up, and Maximum at the top.
	Standard, Maximum bool
}

// Commits reports whether the role needs standing rules for handing on work. One
// that is read-only is told with each task, unless it is the first and starts them.
func (s situation) Commits() bool {
	return !s.Plans && (s.IsFirst || !s.Restricted || len(s.Owns) > 0)
}

func situate(c *Config, r Role) situation {
	s := situation{
		Role:       r,
		IsFirst:    c.Roles[0].Base == r.Base,
		Cards:      slices.Sorted(maps.Keys(c.Cards)),
		Restricted: r.Owns != nil,
		Standard:   c.Quality != Minimal,
		Maximum:    c.Quality == Maximum,
	}
	for _, other := range c.Roles {
		if other.Base != r.Base {
			s.Team = append(s.Team, other.Base)
		}
	}
	s.Team = slices.Compact(s.Team)
	return s
}
