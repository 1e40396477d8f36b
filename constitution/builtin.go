package constitution

import (
	"embed"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"text/template"

	"swarmforge/internal/text"
	"swarmforge/internal/tomlfile"
)

// builtin is laid out like a project's swarmforge folder, and also holds packs.
//
//go:embed builtin
var builtin embed.FS

const (
	constitutionName = "constitution"
	articlesDir      = "constitution/articles"
	rolesDir         = "roles"
	packsDir         = "packs"
	promptExt        = ".prompt"
)

// builtinFile returns a built-in file, or nothing if there is none.
func builtinFile(dir, name string) string {
	data, _ := builtin.ReadFile(path.Join("builtin", dir, name))
	return string(data)
}

// templates maps the name of each built-in prompt that was used to its *template.Template.
var templates sync.Map

func builtinTemplate(name string) *template.Template {
	t, ok := templates.Load(name)
	if !ok { // the file is part of the program, and tested
		t = template.Must(template.New(name).Funcs(template.FuncMap{"list": text.List}).Parse(builtinFile(".", name)))
		templates.Store(name, t)
	}
	return t.(*template.Template)
}

// builtinNames lists a built-in folder's files of one kind, without the ending.
func builtinNames(dir, ext string) []string {
	entries, _ := builtin.ReadDir(path.Join("builtin", dir))
	var names []string
	for _, e := range entries {
		if name, ok := strings.CutSuffix(e.Name(), ext); ok {
			names = append(names, name)
		}
	}
	return names
}

func isBuiltinRole(name string) bool { return slices.Contains(builtinNames(rolesDir, promptExt), name) }

func decodeBuiltinRole(name string, s *roleSettings) error {
	return tomlfile.Decode("built-in "+name+".toml", builtinFile(rolesDir, name+".toml"), s)
}

// DefaultPack is the pack of a project that asks for none.
const DefaultPack = "four-pack"

// Packs returns the names of the built-in teams.
func Packs() []string { return builtinNames(packsDir, ".conf") }

// Pack returns the conf of a built-in team, and the role tables that its
// settings start with, if any. Roles that write run on the agent writer, and
// roles that judge their work on the agent reviewer.
func Pack(name, writer, reviewer string) (conf, settings string, err error) {
	name = strings.ToLower(name)
	if !slices.Contains(Packs(), name) {
		return "", "", fmt.Errorf("unknown pack %q%s", name, text.Suggest(name, Packs()))
	}
	agents := strings.NewReplacer("WRITER", text.Shell(writer), "REVIEWER", text.Shell(reviewer))
	return agents.Replace(builtinFile(packsDir, name+".conf")), builtinFile(packsDir, name+".toml"), nil
}
