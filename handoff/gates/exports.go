package gates

import (
	"maps"
	"path"
	"slices"
	"strings"

	"swarmforge/handoff/gates/change"
	"swarmforge/internal/run"
	"swarmforge/internal/source"
)

// maxImporters bounds the files that are read to find importers.
const maxImporters = 2000

// delta is what a role's steps did to one file.
type delta struct {
	complexity, exports, lines int
	// before and after hold the signatures of the symbols that a step touched.
	before, after map[string]string
}

func (f *file) measure() delta {
	d := delta{before: map[string]string{}, after: map[string]string{}}
	for _, step := range f.Steps {
		was, is := source.Outline(f.lang, textOf(step.Before)), source.Outline(f.lang, textOf(step.After))
		old, now := signatures(was), signatures(is)
		d.complexity += is.Complexity - was.Complexity
		d.exports += len(now) - len(old)
		d.lines += len(step.After.Lines()) - len(step.Before.Lines())
		for _, symbol := range slices.Concat(was.Symbols, is.Symbols) {
			if name := symbol.Name; old[name] != now[name] {
				if _, touched := d.before[name]; !touched {
					d.before[name] = old[name]
				}
				d.after[name] = now[name]
			}
		}
	}
	return d
}

func signatures(s source.Summary) map[string]string {
	byName := map[string]string{}
	for _, symbol := range s.Symbols {
		byName[symbol.Name] += symbol.Signature + "\n" // overloads share a name
	}
	return byName
}

// exports lists the changes to the public API, with those that can break an
// importer first.
func (c *check) exports() ([]Export, error) {
	type key struct{ unit, name string }
	type history struct{ file, before, after string }
	symbols := map[key]history{} // by unit, so that a move within a package is no change
	var order []key
	for _, f := range c.files {
		if !f.handwritten() || f.test {
			continue
		}
		d := f.delta()
		for _, name := range slices.Sorted(maps.Keys(d.after)) {
			k := key{source.Unit(f.Path), name}
			h, known := symbols[k]
			if !known {
				order = append(order, k)
			}
			symbols[k] = history{f.Path, h.before + d.before[name], h.after + d.after[name]}
		}
	}
	var breaking, added []Export
	for _, k := range order {
		switch h := symbols[k]; {
		case h.before == h.after:
		case h.before == "":
			added = append(added, Export{File: h.file, Name: k.name, Change: ExportAdded})
		case h.after == "":
			breaking = append(breaking, Export{File: h.file, Name: k.name, Change: ExportRemoved})
		default:
			breaking = append(breaking, Export{File: h.file, Name: k.name, Change: ExportChanged})
		}
	}
	err := c.findImporters(breaking[:min(len(breaking), maxListed)])
	return append(breaking, added...), err
}

// word is what an importer that uses an export must mention.
func (e Export) word() string {
	if e.Name == "default" {
		return strings.TrimSuffix(path.Base(e.File), path.Ext(e.File))
	}
	return e.Name[strings.LastIndexByte(e.Name, '.')+1:]
}

func (c *check) findImporters(exports []Export) error {
	if len(exports) == 0 {
		return nil
	}
	candidates, err := c.mentioning(exports)
	if err != nil || len(candidates) == 0 {
		return err
	}
	entries, err := c.set.All()
	if err != nil {
		return err
	}
	paths := slices.Sorted(maps.Keys(entries))
	var ids []string
	for _, name := range paths {
		if entry := entries[name]; entry.Regular() && (candidates[name] || path.Base(name) == "go.mod") {
			ids = append(ids, entry.ID)
		}
	}
	blobs, err := change.Objects(c.repo, ids)
	if err != nil {
		return err
	}
	read := func(name string) string { return textOf(blobs[entries[name].ID]) }
	for _, f := range c.files {
		if f.Deleted {
			paths = append(paths, f.Path) // an import of it must still resolve
		}
	}
	resolver := source.NewResolver(paths, read)
	for _, name := range slices.Sorted(maps.Keys(candidates)) {
		imports := source.Outline(source.Language(name), read(name)).Imports
		for i, e := range exports {
			if strings.Contains(read(name), e.word()) && resolver.Imports(name, imports, e.File) {
				exports[i].Importers = append(exports[i].Importers, name)
			}
		}
	}
	return nil
}

// mentioning returns the source files that hold the word of some export.
func (c *check) mentioning(exports []Export) (map[string]bool, error) {
	args := []string{"grep", "-l", "-z", "-w", "-F", "--text", "--no-color", "--no-recurse-submodules"}
	for _, e := range exports {
		args = append(args, "-e", e.word())
	}
	names, err := c.repo.Paths(append(args, c.set.Commit, "--")...)
	if err != nil && run.ExitCode(err) != 1 { // 1 is no match
		return nil, err
	}
	files := map[string]bool{}
	for _, name := range names {
		name = strings.TrimPrefix(name, c.set.Commit+":")
		if source.Language(name) != "" && !source.IsVendored(name) && len(files) < maxImporters {
			files[name] = true
		}
	}
	return files, nil
}
