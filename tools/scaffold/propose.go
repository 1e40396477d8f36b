package scaffold

import (
	_ "embed" // for stacks.toml
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"swarmforge/internal/text"
	"swarmforge/internal/tomlfile"
)

// maxManifestSize is the largest manifest that is looked into.
const maxManifestSize = 4 << 20

//go:embed stacks.toml
var stacksTOML string

// stack and choice are explained in stacks.toml.
type stack struct {
	Manifests                      []string
	Leads                          bool
	Tool, Setup, Build, Lint, Test []choice
}

type choice struct{ Run, File, Match, Script string }

// proposal holds a project's commands; those it lacks are empty.
type proposal struct{ Setup, Build, Lint, Test string }

// propose reads the manifests at the top of dir.
func propose(dir string) (proposal, error) {
	var known struct{ Stack []stack }
	if err := tomlfile.Decode("stacks.toml", stacksTOML, &known); err != nil {
		return proposal{}, err
	}
	var present []manifest
	for _, s := range known.Stack {
		if m, ok := readManifest(dir, s); ok {
			present = append(present, m)
		}
	}
	command := func(choices func(stack) []choice) string {
		var all []string
		for _, m := range present {
			if run := m.choose(choices(m.stack)); run != "" {
				all = append(all, strings.ReplaceAll(run, "TOOL", m.choose(m.stack.Tool)))
				if m.stack.Leads {
					break
				}
			}
		}
		return strings.Join(all, " && ")
	}
	return proposal{
		Setup: command(func(s stack) []choice { return s.Setup }),
		Build: command(func(s stack) []choice { return s.Build }),
		Lint:  command(func(s stack) []choice { return s.Lint }),
		Test:  command(func(s stack) []choice { return s.Test }),
	}, nil
}

// manifest is the text of all of one stack's manifests in dir.
type manifest struct {
	stack     stack
	dir, text string
}

// readManifest takes a manifest that it cannot read for absent: the person is
// told of each command that was not found, and can write it.
func readManifest(dir string, s stack) (m manifest, ok bool) {
	m = manifest{stack: s, dir: dir}
	for _, name := range s.Manifests {
		if content, err := text.ReadFile(filepath.Join(dir, name), maxManifestSize); err == nil {
			m.text, ok = m.text+content+"\n", true
		}
	}
	return m, ok
}

func (m manifest) choose(choices []choice) string {
	for _, c := range choices {
		if (c.File == "" || exists(filepath.Join(m.dir, c.File))) &&
			(c.Script == "" || m.hasScript(c.Script)) &&
			regexp.MustCompile(c.Match).MatchString(m.text) {
			return c.Run
		}
	}
	return ""
}

// hasScript does not count the failing test script that `npm init` writes.
func (m manifest) hasScript(name string) bool {
	var pkg struct{ Scripts map[string]any }
	if json.Unmarshal([]byte(m.text), &pkg) != nil {
		return false
	}
	script, _ := pkg.Scripts[name].(string)
	return script != "" && !strings.Contains(script, "no test specified")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
