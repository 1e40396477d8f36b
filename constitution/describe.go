package constitution

import (
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"swarmforge/internal/text"
)

// Describe writes the roles, their routes and the resolved settings for a person
// to read. A role's table holds only what sets it apart.
func (c *Config) Describe(w io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, "# Roles, from %s\n", c.ConfFile)
	c.describeRoles(&b)
	for _, name := range slices.Sorted(maps.Keys(c.Cards)) {
		fmt.Fprintf(&b, "card %s: %s\n", name, strings.Join(c.Cards[name], " → "))
	}

	b.WriteString("\n# Settings, with defaults filled in\n")
	encoder := toml.NewEncoder(&b)
	encoder.Indent = ""
	if err := encoder.Encode(c); err != nil {
		return err
	}
	for i, r := range c.Roles {
		if i > 0 && c.Roles[i-1].Base == r.Base {
			continue
		}
		if err := c.describeChanges(&b, r); err != nil {
			return err
		}
	}
	_, err := io.WriteString(w, text.Plain(b.String()))
	return err
}

func (c *Config) describeRoles(w io.Writer) {
	table := text.Table{{"ROLE", "WORKTREE", "MODE", "HANDS TO", "AGENT"}}
	for _, r := range c.Roles {
		mode, next := "task", strings.Join(r.Next, ",")
		if r.Batch {
			mode = "batch"
		}
		if r.OffRoute {
			next = "(off the route)"
		} else if next == "" {
			next = c.Roles[0].Base + " (ends)"
		}
		table.Add(r.Name, r.Worktree, mode+" "+string(r.Copies), next, r.Agent+" "+r.RawArgs)
	}
	fmt.Fprint(w, table)
}

// describeChanges writes the settings of r that differ from a plain role's.
func (c *Config) describeChanges(w io.Writer, r Role) error {
	plain := defaultRoleSettings()
	plain.Gates, plain.Limits = c.Gates, c.Limits
	own := roleSettings{
		Route: !r.OffRoute, Count: len(c.Members(r.Base)), Approve: r.Approve, Owns: r.Owns,
		Fresh: r.Fresh || r.Renew, Lazy: r.Lazy, Wrap: r.Wrap, Allow: r.Allow, Gates: r.Gates, Limits: r.Limits,
	}
	return writeChanges(w, toml.Key{"role", r.Base}, reflect.ValueOf(plain), reflect.ValueOf(own))
}

// writeChanges writes the keys in which own differs from base. Both are of one
// struct type, or one map type.
func writeChanges(w io.Writer, key toml.Key, base, own reflect.Value) error {
	was, is := entries(base), entries(own)
	changed := map[string]any{}
	var tables []string
	for _, name := range slices.Sorted(maps.Keys(is)) {
		old, ok := was[name]
		if !ok {
			old = reflect.Zero(is[name].Type())
			was[name] = old
		}
		switch value := is[name]; {
		case reflect.DeepEqual(value.Interface(), old.Interface()):
		case value.Kind() == reflect.Map, value.Kind() == reflect.Struct && value.Type() != reflect.TypeFor[Duration]():
			tables = append(tables, name)
		default:
			changed[name] = value.Interface()
		}
	}
	if len(changed) > 0 {
		fmt.Fprintf(w, "\n[%s]\n", key)
		if err := toml.NewEncoder(w).Encode(changed); err != nil {
			return err
		}
	}
	for _, name := range tables {
		if err := writeChanges(w, append(slices.Clone(key), name), was[name], is[name]); err != nil {
			return err
		}
	}
	return nil
}

// entries returns a struct's fields or a map's values, by their keys in the settings.
func entries(table reflect.Value) map[string]reflect.Value {
	all := map[string]reflect.Value{}
	if table.Kind() == reflect.Map {
		for name, value := range table.Seq2() {
			all[name.String()] = value
		}
		return all
	}
	for field, value := range table.Fields() {
		all[field.Tag.Get("toml")] = value
	}
	return all
}
