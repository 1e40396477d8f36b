// Package scaffold writes a new project's conf and settings, for `swarm init`.
package scaffold

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"swarmforge/constitution"
	"swarmforge/internal/text"
)

// Options say which team to write, and on which agent CLIs.
type Options struct {
	// Pack is one of constitution.Packs; empty means the default.
	Pack string
	// Agent, if set, runs every role.
	Agent string
	// OnPath reports whether a program is installed.
	OnPath func(program string) bool
}

const confHeader = `# window ROLE AGENT WORKTREE [task|batch] [forward-only|back-one|back-all] [agent arguments...]
# Work flows from each line to the next. You talk to the first role.
#
`

// Init writes whichever of the conf and the settings dir lacks, and tells the
// person what it did. It overwrites nothing.
func Init(dir string, o Options, out io.Writer) error {
	confPath, err := constitution.Find(dir)
	var conf, roleTables string
	if errors.Is(err, constitution.ErrNoConf) {
		confPath = filepath.Join(constitution.SettingsDir(dir), constitution.ConfName)
		conf, roleTables, err = o.team()
	}
	if err != nil {
		return err
	}
	commands, err := propose(dir)
	if err != nil {
		return err
	}

	if conf == "" {
		fmt.Fprintf(out, "Kept %s, which exists. Remove it first for another pack or agent.\n", text.Line(confPath))
	} else {
		if err := create(confPath, confHeader+conf); err != nil {
			return err
		}
		fmt.Fprintf(out, "Wrote %s:\n", text.Line(confPath))
		for line := range strings.Lines(conf) {
			fmt.Fprint(out, "  ", text.Plain(line))
		}
	}

	settingsPath := filepath.Join(filepath.Dir(confPath), constitution.SettingsName)
	if kept := filepath.Join(constitution.SettingsDir(dir), constitution.SettingsName); exists(kept) {
		fmt.Fprintf(out, "Kept %s, which exists.\n", text.Line(kept))
	} else {
		if err := create(settingsPath, commands.settings(roleTables)); err != nil {
			return err
		}
		fmt.Fprintf(out, "Wrote %s:\n%s", text.Line(settingsPath), commands.summary())
	}
	next := "run `swarm` in the project"
	if conf != "" && o.Agent != "" && !o.OnPath(o.Agent) && !o.OnPath(strings.ToLower(o.Agent)) {
		next = "install " + o.Agent + ", which is not on PATH, and " + next
	}
	fmt.Fprintf(out, "Next: %s.\n", next)
	return nil
}

// create writes a file that must not exist, and leaves none if it fails.
func create(path, content string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(content)
	if err = errors.Join(err, f.Close()); err != nil {
		os.Remove(path)
	}
	return err
}
