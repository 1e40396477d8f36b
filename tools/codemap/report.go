package codemap

import (
	"fmt"
	"io"
	"sort"
	"strings"

	"swarmforge/internal/source"
	"swarmforge/internal/text"
)

// DefaultBudget is the number of tokens that a report takes unless told otherwise.
const DefaultBudget = 1000

// Report is one view of the map, most important things first. Which lists it
// has depends on whether a folder, a file or a symbol was asked for.
type Report struct {
	Commit   string    `json:"commit"`
	Title    string    `json:"title"`
	HotSpots []HotSpot `json:"hot_spots,omitempty"`
	Folders  []Folder  `json:"folders,omitempty"`
	Units    []Unit    `json:"units,omitempty"`
	Symbols  []Symbol  `json:"symbols,omitempty"`
	// Imports and ImportedBy cross the edge of what was asked for.
	Imports    []string `json:"imports,omitempty"`
	ImportedBy []string `json:"imported_by,omitempty"`
	// Omitted counts the items that did not fit the budget.
	Omitted int `json:"omitted"`
}

// HotSpot is a file that is both complex and often changed.
type HotSpot struct {
	Path       string `json:"path"`
	Churn      int    `json:"churn"`
	Complexity int    `json:"complexity"`
}

// Folder is a folder and the number of files at any depth in it.
type Folder struct {
	Path  string `json:"path"`
	Files int    `json:"files"`
}

// Unit is a file, or a Go package, whose path then ends in a slash.
type Unit struct {
	Path      string   `json:"path"`
	Importers int      `json:"importers"`
	Exports   []string `json:"exports,omitempty"` // the first few
	More      int      `json:"more_exports,omitempty"`
}

// Symbol is an exported declaration. Path is empty in the view of its own file.
type Symbol struct {
	Path string `json:"path,omitempty"`
	source.Symbol
}

// String returns the report as an agent reads it.
func (r Report) String() string {
	var b strings.Builder
	line := func(format string, args ...any) { b.WriteString(text.Line(fmt.Sprintf(format, args...)) + "\n") }
	list := func(label string, items []string) {
		if len(items) > 0 {
			line("%s: %s", label, strings.Join(items, ", "))
		}
	}
	line("%s", r.Title)
	list("Folders (files)", each(r.Folders, func(f Folder) string { return fmt.Sprintf("%s/ %d", f.Path, f.Files) }))
	list("Hot spots (commits×complexity)", each(r.HotSpots, func(h HotSpot) string {
		return fmt.Sprintf("%s %d×%d", h.Path, h.Churn, h.Complexity)
	}))
	for _, u := range r.Units {
		line("%s", u)
	}
	for _, s := range r.Symbols {
		line("%s:%d %s", s.Path, s.Line, s.Signature)
	}
	list("Imports", r.Imports)
	list("Imported by", r.ImportedBy)
	if r.Omitted > 0 {
		line("%d more left out; name a path or symbol.", r.Omitted)
	}
	return b.String()
}

// Print writes String.
func (r Report) Print(w io.Writer) error {
	_, err := io.WriteString(w, r.String())
	return err
}

func (u Unit) String() string {
	s := u.Path
	if u.Importers > 0 {
		s += fmt.Sprintf(" (used by %d)", u.Importers)
	}
	if len(u.Exports) > 0 {
		s += ": " + strings.Join(u.Exports, " ")
	}
	if u.More > 0 {
		s += fmt.Sprintf(" +%d", u.More)
	}
	return s
}

// fit keeps as much of each list as the budget has room for. The title always stays.
func (r Report) fit(budget int) Report {
	fits := func(r Report) bool { return text.Tokens(r.String()) <= budget }
	tooMany := sort.Search(budget+1, func(n int) bool { return !fits(r.first(n)) })
	return r.first(max(tooMany-1, 0))
}

// first keeps n items of the main list, and fewer of those that go with it.
func (r Report) first(n int) Report {
	few := (n + 1) / 2
	r.Omitted += keep(&r.Units, n) + keep(&r.Symbols, n) + keep(&r.HotSpots, few) +
		keep(&r.Folders, n) + keep(&r.Imports, few) + keep(&r.ImportedBy, few)
	return r
}

// keep cuts a list to n items and returns how many it lost.
func keep[T any](list *[]T, n int) int {
	lost := max(len(*list)-n, 0)
	*list = (*list)[:len(*list)-lost]
	return lost
}

func each[T, U any](list []T, f func(T) U) []U {
	out := make([]U, len(list))
	for i, item := range list {
		out[i] = f(item)
	}
	return out
}
