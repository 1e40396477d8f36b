package codemap

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"swarmforge/internal/source"
	"swarmforge/internal/text"
)

// A file keeps its lists in their stored form, because a view decodes few.
type file struct {
	path, blob string
	outline
	uses string // joined units; see source.Unit
}

// An outline is what depends only on a file's name and content.
type outline struct {
	complexity int
	working    bool   // it is the project's own code, and no test
	imports    string // joined; for a go.mod, its module
	symbols    string // a line each: name, kind, line and signature, with tabs between
}

func (f *file) isGoMod() bool  { return f.path == "go.mod" || strings.HasSuffix(f.path, "/go.mod") }
func (f *file) readable() bool { return source.Language(f.path) != "" || f.isGoMod() }

func (f *file) analyse(src string) {
	if f.isGoMod() {
		f.imports = source.GoModule(src)
		return
	}
	if source.IsBinary(src) {
		return
	}
	summary := source.Outline(source.Language(f.path), src)
	var symbols strings.Builder
	for _, s := range summary.Symbols {
		fmt.Fprintf(&symbols, "%s\t%s\t%d\t%s\n", s.Name, s.Kind, s.Line, text.Plain(s.Signature))
	}
	imports := slices.DeleteFunc(summary.Imports, func(name string) bool { return name == "" || strings.Contains(name, "\x00") })
	minor := summary.Complexity == 0 || source.IsGenerated(f.path, src) ||
		source.IsTest(f.path) || source.IsFixture(f.path) || source.IsVendored(f.path)
	f.outline = outline{summary.Complexity, !minor, strings.Clone(join(imports)), symbols.String()}
}

func (f *file) exports() []source.Symbol {
	var all []source.Symbol
	for line := range strings.Lines(f.symbols) {
		all = append(all, parseSymbol(line))
	}
	return all
}

func parseSymbol(line string) source.Symbol {
	fields := strings.SplitN(strings.TrimSuffix(line, "\n"), "\t", 4)
	n, _ := strconv.Atoi(fields[2])
	return source.Symbol{Name: fields[0], Kind: source.Kind(fields[1]), Line: n, Signature: fields[3]}
}

// join and split store a list under the one byte that no path holds.
func join(items []string) string { return strings.Join(items, "\x00") }

func split(list string) iter.Seq[string] {
	if list == "" {
		return func(func(string) bool) {}
	}
	return strings.SplitSeq(list, "\x00")
}
