package launcher

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"swarmforge/internal/git"
	"swarmforge/internal/project"
)

// ownFolders are the rules that keep the swarm's folders out of git.
var ownFolders = []string{"/" + project.StateName + "*/", "/" + project.WorktreesName + "/"}

// Excluded reports whether git passes over the swarm's folders.
func Excluded(p project.Project) bool {
	ignored, _ := git.Repo{Dir: p.Root}.Output("check-ignore", project.StateName+"/", project.WorktreesName+"/") // no answer is no
	return len(strings.Fields(ignored)) == 2
}

// Exclude has git pass over the swarm's folders, as each start does.
func Exclude(p project.Project) error {
	r, err := readRepository(p)
	if err != nil || r.head == "" {
		return err
	}
	return r.exclude(ownFolders...)
}

// exclude adds rules to info/exclude, which unlike .gitignore is not the project's.
func (r repository) exclude(rules ...string) error {
	path := filepath.Join(r.commonDir, "info", "exclude")
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	present := strings.Fields(string(old))
	missing := slices.DeleteFunc(slices.Clone(rules), func(r string) bool { return slices.Contains(present, r) })
	if len(missing) == 0 {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(f, "\n# Added by swarm.\n%s\n", strings.Join(missing, "\n"))
	return errors.Join(err, f.Close())
}
