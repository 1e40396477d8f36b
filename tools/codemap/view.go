package codemap

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"swarmforge/internal/source"
	"swarmforge/internal/text"
)

const (
	shownHotSpots = 5
	shownExports  = 8
)

// ErrNotFound is wrapped by the error for a query that matches nothing.
var ErrNotFound = errors.New("no such path or exported symbol in the last commit")

// View describes a folder, a file or a symbol within a budget of tokens; 0 is
// DefaultBudget. Paths start at the repository's top, which "" stands for.
func (m *Map) View(query string, budget int) (Report, error) {
	if budget <= 0 {
		budget = DefaultBudget
	}
	name := path.Clean(query)
	var inside []*file
	for _, f := range m.files {
		if within(f.path, name) {
			inside = append(inside, f)
		}
	}
	var r Report
	switch {
	case len(inside) == 1 && inside[0].path == name:
		r = m.fileView(inside[0])
	case len(inside) > 0 || name == ".":
		r = m.folderView(name, inside, budget)
	default:
		if r = m.symbolView(query); r.Symbols == nil {
			return r, fmt.Errorf("map %s: %w; try a part of the name, or git grep", text.Line(query), ErrNotFound)
		}
	}
	r.Commit = m.commit
	return r.fit(budget), nil
}

// within reports whether a path is the scope or lies under it.
func within(path, scope string) bool {
	rest, ok := strings.CutPrefix(path, scope)
	return scope == "." || ok && (rest == "" || rest[0] == '/')
}

func (m *Map) fileView(f *file) Report {
	r := Report{Title: fmt.Sprintf("%s: complexity %d, %d recent commits", f.path, f.complexity, m.churn()[f.path])}
	r.Symbols = each(f.exports(), func(s source.Symbol) Symbol { return Symbol{Symbol: s} })
	r.Imports = slices.Collect(split(f.uses))
	r.ImportedBy = m.importers(f)
	return r
}

func (m *Map) folderView(dir string, files []*file, budget int) Report {
	r := Report{Title: fmt.Sprintf("%s/: %d files", dir, len(files))}
	churn, used := m.churn(), m.useCounts()
	sizes, imports := map[string]int{}, map[string]int{}
	groups := map[string]*group{}
	for _, f := range files {
		if child, _, ok := strings.Cut(strings.TrimPrefix(f.path, dir+"/"), "/"); ok {
			sizes[child]++
		}
		unit := source.Unit(f.path)
		if f.working && churn[f.path] > 0 && f.complexity > 1 {
			r.HotSpots = append(r.HotSpots, HotSpot{f.path, churn[f.path], f.complexity})
		}
		name := f.path
		if unit != f.path && unit != dir {
			name = unit + "/"
		}
		if groups[name] == nil {
			groups[name] = &group{path: name, importers: used[unit]}
		}
		groups[name].add(f)
		if dir != "." && f.working {
			for unit := range split(f.uses) {
				if !within(unit, dir) {
					imports[unit]++
				}
			}
		}
	}
	slices.SortStableFunc(r.HotSpots, func(a, b HotSpot) int { return b.Churn*b.Complexity - a.Churn*a.Complexity })
	keep(&r.HotSpots, shownHotSpots)
	r.Folders = each(byCount(sizes), func(child string) Folder { return Folder{path.Join(dir, child), sizes[child]} })
	ranked := slices.SortedFunc(maps.Values(groups), compareGroups)
	r.Units = describe(ranked, budget)
	r.Omitted = len(ranked) - len(r.Units)
	if dir != "." {
		r.Imports, r.ImportedBy = byCount(imports), m.importers(files...)
	}
	return r
}

// A group is the files that a folder's view shows on one line.
type group struct {
	path      string
	importers int
	weight    int // the complexity of its working code
	files     []*file
}

func (g *group) add(f *file) {
	if f.working {
		g.weight += f.complexity
	}
	g.files = append(g.files, f)
}

func compareGroups(a, b *group) int {
	return cmp.Or(min(b.weight, 1)-min(a.weight, 1), b.importers-a.importers, b.weight-a.weight,
		strings.Count(a.path, "/")-strings.Count(b.path, "/"), strings.Compare(a.path, b.path))
}

// describe stops at the first group that cannot fit the budget.
func describe(groups []*group, budget int) []Unit {
	var units []Unit
	for _, g := range groups {
		u := g.unit()
		if budget -= max(text.Tokens(u.String())-1, 1); budget < 0 {
			break
		}
		units = append(units, u)
	}
	return units
}

// unit names a group's first exports: types, then functions, then the rest.
func (g *group) unit() Unit {
	var types, funcs, others []string
	for _, f := range g.files {
		if source.IsTest(f.path) {
			continue
		}
		for line := range strings.Lines(f.symbols) {
			switch name, rest, _ := strings.Cut(line, "\t"); {
			case strings.HasPrefix(rest, string(source.Type)):
				types = append(types, name)
			case strings.HasPrefix(rest, string(source.Func)):
				funcs = append(funcs, name)
			case !strings.Contains(name, "."):
				others = append(others, name)
			}
		}
	}
	u := Unit{Path: g.path, Importers: g.importers}
	for _, name := range slices.Concat(types, funcs, others) {
		if slices.Contains(u.Exports, name) {
			continue
		}
		if len(u.Exports) < shownExports {
			u.Exports = append(u.Exports, name)
		} else {
			u.More++
		}
	}
	return u
}

// churn counts the recent commits that changed each file.
func (m *Map) churn() map[string]int {
	counts := map[string]int{}
	for _, paths := range m.history {
		for _, p := range paths {
			counts[p]++
		}
	}
	return counts
}

// useCounts counts the files that import each unit.
func (m *Map) useCounts() map[string]int {
	counts := map[string]int{}
	for _, f := range m.files {
		for unit := range split(f.uses) {
			counts[unit]++
		}
	}
	return counts
}

// importers lists the other files that import any of these, working code first.
func (m *Map) importers(files ...*file) []string {
	own, units := map[*file]bool{}, map[string]bool{}
	for _, f := range files {
		own[f], units[source.Unit(f.path)] = true, true
	}
	var major, minor []string
	for _, f := range m.files {
		for unit := range split(f.uses) {
			if !units[unit] || own[f] {
				continue
			}
			if f.working {
				major = append(major, f.path)
			} else {
				minor = append(minor, f.path)
			}
			break
		}
	}
	return append(major, minor...)
}

// byCount returns the keys, the most frequent first.
func byCount(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
}
