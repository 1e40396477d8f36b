package source

import (
	"path"
	"slices"
	"strings"
)

// A Resolver finds the files of a repository that an import refers to. It goes
// by each language's conventions, and reads no settings except go.mod.
type Resolver struct {
	folders map[string][]string // folder → its source files, sorted
	named   map[string][]string // last element of a folder → folders
	modules map[string]string   // Go module path → folder
}

// NewResolver takes the repository's slash-separated paths. It calls read for
// the content of each go.mod.
func NewResolver(files []string, read func(file string) string) *Resolver {
	r := &Resolver{map[string][]string{}, map[string][]string{}, map[string]string{}}
	for _, file := range slices.Sorted(slices.Values(files)) {
		dir := path.Dir(file)
		if path.Base(file) == "go.mod" && !IsFixture(file) {
			r.modules[GoModule(read(file))] = dir
		} else if Language(file) != "" {
			if r.folders[dir] == nil {
				r.named[path.Base(dir)] = append(r.named[path.Base(dir)], dir)
			}
			r.folders[dir] = append(r.folders[dir], file)
		}
	}
	return r
}

// GoModule returns the module path that a go.mod declares.
func GoModule(gomod string) string {
	for line := range strings.Lines(strings.TrimPrefix(gomod, bom)) {
		if f := strings.Fields(line); len(f) > 1 && f[0] == "module" {
			return strings.Trim(f[1], `"`)
		}
	}
	return ""
}

// Unit returns what one imports to use a file: in Go its folder, and in other
// languages the file.
func Unit(file string) string {
	if Language(file) == Go && !IsTest(file) {
		return path.Dir(file)
	}
	return file
}

// Imports reports whether one of the imports of the file from refers to file.
func (r *Resolver) Imports(from string, imports []string, file string) bool {
	unit := Unit(file)
	return slices.ContainsFunc(imports, func(name string) bool { return slices.Contains(r.Resolve(from, name), unit) })
}

// Resolve returns the units that an import in the file from refers to, or
// nothing if it leads out of the repository. See Unit.
func (r *Resolver) Resolve(from, name string) []string {
	var unit string
	switch Language(from) {
	case Go:
		unit = r.goPackage(name)
	case JS, TS:
		unit = r.jsModule(path.Dir(from), name)
	case Python:
		unit = r.pythonModule(path.Dir(from), name)
	case Rust:
		unit = r.rustModule(from, name)
	case Java:
		return r.javaClasses(from, name)
	default:
	}
	if unit == "" || unit == from {
		return nil
	}
	return []string{unit}
}

// first returns stem with the first of the endings that makes it a file.
func (r *Resolver) first(stem, endings string) string {
	for ending := range strings.SplitSeq(endings, " ") {
		file := path.Clean(stem + ending)
		if _, ok := slices.BinarySearch(r.folders[path.Dir(file)], file); ok {
			return file
		}
	}
	return ""
}

// longest returns the file for the longest leading part of a path of names,
// since the rest may be declarations inside it.
func (r *Resolver) longest(root string, names []string, endings string) string {
	for n := min(len(names), maxNesting); n > 0; n-- {
		if file := r.first(path.Join(root, path.Join(names[:n]...)), endings); file != "" {
			return file
		}
	}
	return ""
}

// upward returns the first thing that find finds in dir or a folder above it.
func upward(dir string, find func(dir string) string) string {
	for ; ; dir = path.Dir(dir) {
		if found := find(dir); found != "" || dir == path.Dir(dir) {
			return found
		}
	}
}

func (r *Resolver) goPackage(name string) string {
	dir := upward(name, func(module string) string {
		if root, ok := r.modules[module]; ok {
			return path.Join(root, strings.TrimPrefix(name, module))
		}
		return ""
	})
	if root, ok := r.modules["std"]; ok && dir == "" {
		dir = path.Join(root, name) // the standard library's imports omit its name
	}
	if r.folders[dir] == nil {
		return ""
	}
	return dir
}

func (r *Resolver) jsModule(dir, name string) string {
	const endings = " .ts .tsx .js .jsx .mjs .cjs .mts .cts .d.ts /index.ts /index.tsx /index.js /index.jsx"
	if strings.HasPrefix(name, "@/") || strings.HasPrefix(name, "~/") { // the usual aliases of a source root
		return upward(dir, func(root string) string { return r.first(path.Join(root, name[2:]), endings) })
	}
	if !strings.HasPrefix(name, ".") {
		return ""
	}
	stem := path.Join(dir, name)
	if file := r.first(stem, endings); file != "" || Language(stem) != JS {
		return file
	}
	// TypeScript imports a file by the name it will have once compiled.
	return r.first(strings.TrimSuffix(stem, path.Ext(stem)), ".ts .tsx .mts .cts")
}

func (r *Resolver) pythonModule(dir, name string) string {
	const endings = ".py /__init__.py .pyi"
	bare := strings.TrimLeft(name, ".")
	names := strings.Split(bare, ".")
	if dots := len(name) - len(bare); dots > 0 {
		return r.longest(path.Join(dir, strings.Repeat("../", dots-1)), slices.Insert(names, 0, "."), endings)
	}
	return upward(dir, func(root string) string {
		if root != "." && r.first(root, "/__init__.py") != "" {
			return "" // a package is not on the search path
		}
		if file := r.longest(root, names, endings); file != "" {
			return file
		}
		return r.longest(path.Join(root, "src"), names, endings)
	})
}

func (r *Resolver) rustModule(from, name string) string {
	const endings = ".rs /mod.rs /lib.rs /main.rs"
	root := strings.TrimSuffix(from, ".rs")
	if among(path.Base(root), "mod lib main") {
		root = path.Dir(root)
	}
	names := strings.Split(name, "::")
	switch names[0] {
	case "crate":
		root = path.Dir(upward(path.Dir(from), func(dir string) string { return r.first(dir, "/lib.rs /main.rs") }))
	case "super":
		for root = path.Dir(root); len(names) > 1 && names[1] == "super"; names = names[1:] {
			root = path.Dir(root)
		}
	case "self":
	default:
		if file := r.longest(root, names, endings); file != "" {
			return file
		}
		if root = r.rustCrate(names[0]); root == "" {
			return ""
		}
	}
	names[0] = "."
	return r.longest(root, names, endings)
}

// rustCrate returns the source folder of the workspace's crate of that name.
func (r *Resolver) rustCrate(name string) string {
	for _, dir := range r.named["src"] {
		if strings.ReplaceAll(path.Base(path.Dir(dir)), "-", "_") == name {
			return dir
		}
	}
	return ""
}

func (r *Resolver) javaClasses(from, name string) []string {
	names := strings.Split(name, ".")
	for n := min(len(names)-1, maxNesting); n > 0; n-- {
		var found []string
		for _, dir := range r.named[names[n-1]] {
			if !strings.HasSuffix("/"+dir, "/"+path.Join(names[:n]...)) {
				continue
			}
			for _, file := range r.folders[dir] {
				if file != from && (names[n] == "*" || path.Base(file) == names[n]+".java") {
					found = append(found, file)
				}
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
}
