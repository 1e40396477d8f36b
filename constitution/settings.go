package constitution

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"swarmforge/internal/text"
	"swarmforge/internal/tomlfile"
)

// roleSettings are the keys of a [role.NAME] table, and of the defaults beside
// a built-in prompt.
type roleSettings struct {
	Route   bool     `toml:"route"`
	Next    []string `toml:"next"`
	Count   int      `toml:"count"`
	Approve bool     `toml:"approve"`
	Owns    []string `toml:"owns"`
	Fresh   bool     `toml:"fresh"`
	Lazy    bool     `toml:"lazy"`
	Wrap    []string `toml:"wrap"`
	Allow   []string `toml:"allow"`
	Gates   Gates    `toml:"gates"`
	Limits  Limits   `toml:"limits"`
}

func defaultRoleSettings() roleSettings {
	return roleSettings{Route: true, Count: 1, Gates: DefaultGates(), Limits: DefaultLimits()}
}

func (s roleSettings) apply(r *Role) {
	r.OffRoute, r.Next = !s.Route, s.Next
	r.Approve, r.Owns, r.Fresh, r.Lazy = s.Approve, s.Owns, s.Fresh, s.Lazy
	r.Wrap, r.Allow, r.Gates, r.Limits = s.Wrap, s.Allow, s.Gates, s.Limits
}

// settings is a project's swarmforge.toml, over the roles of its conf.
type settings struct {
	*conf
	file *tomlfile.File
	laid map[string]roleSettings // what inherited has returned
}

func parseSettings(c *conf, name, src string) settings {
	file, err := tomlfile.Parse(name, src)
	if err != nil {
		c.add(err)
		file, _ = tomlfile.Parse(name, "") // the conf's problems are still worth finding
	}
	return settings{c, file, map[string]roleSettings{}}
}

func roleKey(name string, rest ...string) tomlfile.Key {
	return append(tomlfile.Key{"role", name}, rest...)
}

// failAt records a problem with a key of the settings.
func (s settings) failAt(key tomlfile.Key, format string, args ...any) {
	s.add(s.file.Errorf(key, format, args...))
}

// project returns a Config with the settings that belong to no one role.
func (s settings) project() *Config {
	doc := struct {
		Config
		Tables map[string]any `toml:"role"`
	}{Quality: Standard, Gates: DefaultGates(), Limits: DefaultLimits()}
	s.add(s.file.Decode(&doc))

	levels := []string{Minimal, Standard, Maximum}
	if doc.Quality = strings.ToLower(doc.Quality); !slices.Contains(levels, doc.Quality) {
		s.failAt(tomlfile.Key{"quality"}, "unknown quality %q%s", doc.Quality, text.Suggest(doc.Quality, levels))
	}
	s.checkLimits(doc.Limits, "limits")
	s.checkGates(doc.Gates)
	for model, price := range doc.Prices {
		if err := (Prices{model: price}).Check(); err != nil {
			s.failAt(tomlfile.Key{"prices", model}, "%v", err)
		}
	}

	seen := map[int]bool{}
	for name := range doc.Tables {
		i := s.index(name)
		if i < 0 {
			s.failAt(roleKey(name), "%s has no role %q%s", s.confFile, name, s.suggest(name))
		} else if seen[i] {
			s.failAt(roleKey(name), "role %s has two tables that differ only by case; join them", s.roles[i].Base)
		}
		seen[i] = true
	}
	return &doc.Config
}

// inherited lays the project-wide tables over the defaults of a built-in role,
// or of a plain one if builtin is "".
func (s settings) inherited(builtin string) roleSettings {
	r, done := s.laid[builtin]
	if !done {
		r = defaultRoleSettings()
		s.add(decodeBuiltinRole(builtin, &r))
		_ = s.file.Decode(&r.Gates, "gates") // project reports the mistakes in these two
		_ = s.file.Decode(&r.Limits, "limits")
		s.laid[builtin] = r
	}
	return r
}

// role lays a role's own table over what it inherits.
func (s settings) role(name string, r roleSettings) roleSettings {
	s.add(s.file.Decode(&r, roleKey(name)...))

	s.checkLimits(r.Limits, roleKey(name, "limits")...)
	s.checkGates(r.Gates, roleKey(name)...)
	for _, key := range []string{"swarm_tokens", "swarm_cost"} {
		if s.file.Has(roleKey(name, "limits", key)...) {
			s.failAt(roleKey(name, "limits", key), "%s is for the whole swarm; move it to [limits]", key)
		}
	}
	for key, list := range map[string][]string{"owns": r.Owns, "allow": r.Allow, "wrap": r.Wrap[:min(1, len(r.Wrap))]} {
		if slices.ContainsFunc(list, func(item string) bool { return strings.TrimSpace(item) == "" }) {
			s.failAt(roleKey(name, key), "%s has an empty entry; remove it", key)
		}
	}
	return r
}

// checkLimits checks those limits that the given table sets.
func (s settings) checkLimits(limits Limits, table ...string) {
	for field, value := range reflect.ValueOf(limits).Fields() {
		if d, ok := value.Interface().(Duration); ok {
			value = reflect.ValueOf(d.Duration)
		}
		name := field.Tag.Get("toml")
		key := append(slices.Clone(table), name)
		switch {
		case !s.file.Has(key...):
		case value.CanFloat() && (value.Float() < 0 || value.Float() > MaxCost):
			s.failAt(key, "the limit %s is %v; give dollars from 0 to %.0f", name, value, MaxCost)
		case !value.CanInt():
		case value.Int() <= 0 && field.Tag.Get("positive") != "":
			s.failAt(key, "the limit %s is %v; make it more than zero", name, value)
		case value.Int() < 0:
			s.failAt(key, "the limit %s is %v; make it zero or more", name, value)
		}
	}
}

// checkGates reports a fault of the gates at the key that its message begins
// with: in the given table if that sets it, and otherwise in the project's.
func (s settings) checkGates(gates Gates, table ...string) {
	err := gates.Validate()
	if err == nil {
		return
	}
	path, _, _ := strings.Cut(err.Error(), " ")
	key := strings.Split(strings.NewReplacer(`"`, "", ":", "").Replace(path), ".")
	if own := slices.Concat(table, key); s.file.Has(own...) {
		key = own
	}
	s.failAt(key, "%v", err)
}

// spread returns the members of a pool, of which there is room for so many.
func (s settings) spread(r Role, count, room int) []Role {
	key := roleKey(r.Base, "count")
	switch {
	case count == 1 && room == 0:
		s.fail(r.Line, "more than %d roles; remove some", MaxRoles)
	case count == 1:
	case count < 1:
		s.failAt(key, "count is %d; make it 1 or more, or take %s out of %s", count, r.Base, s.confFile)
	case count > room:
		s.failAt(key, "count = %d makes more than %d roles; lower it", count, MaxRoles)
	case r.InRoot():
		s.failAt(key, "a pool cannot share the main checkout; name a worktree for %s at %s:%d", r.Base, s.confFile, r.Line)
	default:
		members := make([]Role, count)
		for i := range members {
			members[i] = r
			members[i].Name = fmt.Sprintf("%s-%d", r.Base, i+1)
			members[i].Worktree = fmt.Sprintf("%s-%d", r.Worktree, i+1)
		}
		return members
	}
	return []Role{r}
}
