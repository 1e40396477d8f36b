package analyze

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"swarmforge/handoff/gates/scan"
)

// A checker returns a fault, or nil, for each file.
type checker func(files []scan.File, dir string) []*scan.Fault

// language is how one kind of file is checked.
type language struct {
	extensions string
	check      checker
	// data formats are often written as templates under their own extension.
	data bool
}

var languages = []language{
	{extensions: ".go", check: inProcess(parseGo)},
	{extensions: ".sh .bash", check: inProcess(parseShell), data: true},
	{extensions: ".js .jsx .mjs .cjs .ts .tsx .mts .cts", check: inProcess(parseScript)},
	{extensions: ".json .jsonc", check: inProcess(parseJSON), data: true},
	{extensions: ".toml", check: inProcess(parseTOML), data: true},
	{extensions: ".yaml .yml", check: inProcess(parseYAML), data: true},
	{extensions: ".py .pyi", check: python.check},
	{extensions: ".rb .rake .gemspec", check: ruby.check},
	{extensions: ".php", check: php.check},
	{extensions: ".rs", check: rust.check},
	{extensions: ".c", check: c.check},
	{extensions: ".cc .cpp .cxx", check: cpp.check},
	{extensions: ".h .hh .hpp", check: header.check},
	{extensions: ".java", check: java.check},
}

func inProcess(parse func(scan.File) *scan.Fault) checker {
	return func(files []scan.File, _ string) []*scan.Fault {
		faults := make([]*scan.Fault, len(files))
		each(len(files), func(i int) { faults[i] = parse(files[i]) })
		return faults
	}
}

var shellShebang = regexp.MustCompile(`^#! ?\S*/(env )?(ba|da)?sh\b`)

func (l language) covers(f scan.File) bool {
	ext := strings.ToLower(path.Ext(f.Path))
	if ext == "" && shellShebang.MatchString(f.Text) {
		ext = ".sh"
	}
	return slices.Contains(strings.Fields(l.extensions), ext)
}

// findFaults returns the syntax errors that are new.
func findFaults(files []scan.File, dir string) []scan.Fault {
	found := make([][]scan.Fault, len(languages))
	each(len(languages), func(k int) { found[k] = languages[k].faults(files, dir) })
	faults := slices.Concat(found...)
	slices.SortFunc(faults, func(a, b scan.Fault) int { return a.Index - b.Index })
	return faults
}

func (l language) faults(all []scan.File, dir string) []scan.Fault {
	var files, earlier []scan.File
	var indexes, earlierIndexes []int
	for i, f := range all {
		if l.covers(f) {
			files, indexes = append(files, f), append(indexes, i)
		}
	}
	var faults []scan.Fault
	for i, fault := range l.check(files, dir) {
		if fault == nil || l.isTemplate(files[i]) {
			continue
		}
		fault.Index = indexes[i]
		faults = append(faults, *fault)
		for _, text := range files[i].Earlier {
			if !fault.Unchecked {
				earlier = append(earlier, scan.File{Path: files[i].Path, Text: text})
				earlierIndexes = append(earlierIndexes, fault.Index)
			}
		}
	}
	for i, fault := range l.check(earlier, dir) {
		if fault != nil && !fault.Unchecked {
			faults = slices.DeleteFunc(faults, func(f scan.Fault) bool { return f.Index == earlierIndexes[i] })
		}
	}
	return faults
}

var (
	templatePath = regexp.MustCompile(`(?i)(^|[/._-])(templates?|tmpl|tpl|skeletons?|scaffolds?|blueprints?|boilerplates?)([/._-]|$)|\{\{`)
	templateMark = regexp.MustCompile(`(^|[^$])\{\{.*\}\}|\{%.*%\}|<%.*%>|\{\{[=~?]|^\s*#(if|foreach|set) ?\(`)
	variableMark = regexp.MustCompile(`\$\{\w+\}|@\w+@`)
	quoted       = regexp.MustCompile(`"(\\.|[^"\\])*"`)
)

// isTemplate reports whether a file that does not parse is meant to be filled
// in first.
func (l language) isTemplate(f scan.File) bool {
	named := templatePath.MatchString(f.Path)
	if !named && !l.data {
		return false
	}
	substitutes := named && l.data || strings.HasSuffix(f.Path, ".json") || strings.HasSuffix(f.Path, ".toml")
	for line := range strings.Lines(f.Text) {
		line = quoted.ReplaceAllString(line, "")
		if templateMark.MatchString(line) || substitutes && variableMark.MatchString(line) {
			return true
		}
	}
	return false
}
