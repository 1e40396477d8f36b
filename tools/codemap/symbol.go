package codemap

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"swarmforge/internal/source"
)

// A closeness is how well a symbol's name answers a query.
type closeness int

const (
	unrelated closeness = iota
	partly
	butForCase
	exactly
)

// symbolView lists the symbols that match a query best, and who imports them.
func (m *Map) symbolView(query string) Report {
	type match struct {
		*file
		symbol source.Symbol
		rank   int
	}
	query = strings.ReplaceAll(query, "::", ".")
	last := strings.ToLower(query[strings.LastIndexByte(query, '.')+1:])
	used, best := m.useCounts(), partly
	var matches []match
	for _, f := range m.files {
		for line := range strings.Lines(f.symbols) {
			name, _, _ := strings.Cut(line, "\t")
			if len(name) < len(last) || !strings.Contains(strings.ToLower(name), last) {
				continue
			}
			c := compareName(query, name, f.path)
			if c > best {
				best, matches = c, nil
			}
			if c == best {
				rank := -1
				if f.working {
					rank = used[source.Unit(f.path)]
				}
				matches = append(matches, match{f, parseSymbol(line), rank})
			}
		}
	}
	if matches == nil {
		return Report{}
	}
	slices.SortStableFunc(matches, func(a, b match) int {
		return cmp.Or(b.rank-a.rank, len(a.symbol.Name)-len(b.symbol.Name))
	})
	return Report{
		Title:      fmt.Sprintf("%s: %d found", query, len(matches)),
		Symbols:    each(matches, func(x match) Symbol { return Symbol{x.path, x.symbol} }),
		ImportedBy: m.importers(each(matches, func(x match) *file { return x.file })...),
	}
}

// compareName lets a query leave out a member's owner, or add the module's name.
func compareName(query, name, file string) closeness {
	module := path.Base(source.Unit(file))
	full := "." + strings.TrimSuffix(module, path.Ext(module)) + "." + name
	switch {
	case strings.HasSuffix(full, "."+query):
		return exactly
	case strings.HasSuffix(strings.ToLower(full), "."+strings.ToLower(query)):
		return butForCase
	case strings.Contains(strings.ToLower(full), strings.ToLower(query)):
		return partly
	}
	return unrelated
}
