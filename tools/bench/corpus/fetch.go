package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"swarmforge/internal/run"
)

// fetch unpacks a package into the new folder to, with the registry's own
// client, working in scratch. It runs none of the package's code.
func fetch(registry, name, scratch, to string) error {
	output := func(args ...string) (string, error) { return run.Cmd{Args: args, Dir: scratch}.Output() }
	switch registry {
	case "go":
		out, err := output("go", "mod", "download", "-json", name)
		if err != nil {
			return fmt.Errorf("%w: %s", err, out)
		}
		var module struct{ Dir string }
		if err := json.Unmarshal([]byte(out), &module); err != nil {
			return err
		}
		return os.CopyFS(to, os.DirFS(module.Dir))
	case "npm":
		archive, err := output("npm", "pack", "--ignore-scripts", "--silent", name)
		if err != nil {
			return err
		}
		if err := os.Mkdir(to, 0o700); err != nil {
			return err
		}
		_, err = output("tar", "-xzf", strings.TrimSpace(archive), "--strip-components=1", "-C", to)
		return err
	}
	return fmt.Errorf("unknown registry %q", registry)
}
