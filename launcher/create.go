package launcher

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"swarmforge/internal/pathrule"
	"swarmforge/internal/project"
	"swarmforge/internal/text"
)

// private are the files that a first commit leaves out: those that usually hold
// secrets, and installed packages.
var private = []string{
	".env", ".env.*", "*.env", ".envrc", "!.env.example", "!.env.sample", "!.env.template",
	"*.pem", "*.key", "*.p12", "*.pfx", "*.jks", "*.keystore", "*.tfstate", "*.tfvars",
	"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", ".ssh/", ".aws/", ".netrc", ".npmrc", ".pypirc", ".pgpass", ".git-credentials",
	"credentials", "credentials.json", "secrets.json", "secrets.yml", "secrets.yaml", "secrets.toml", "service-account*.json",
	"node_modules/", ".venv/",
}

// CheckFolder refuses to make a repository of what is plainly no project: the
// home folder, one above it, or a folder of other repositories.
func CheckFolder(p project.Project) error {
	if exists(filepath.Join(p.Root, ".git")) {
		return nil
	}
	const remedy = "so it is not taken for a project; cd into one, or run `git init` here yourself"
	home, err := filepath.EvalSymlinks(os.Getenv("HOME"))
	if inside, _ := filepath.Rel(p.Root, home); err == nil && filepath.IsLocal(inside) {
		return fmt.Errorf("%s is or holds your home folder, %s", p.Root, remedy)
	}
	for _, pattern := range []string{"/[^.]*/.git", "/[^.]*/*/.git"} {
		if found, _ := filepath.Glob(text.Glob(p.Root) + pattern); len(found) > 0 { // the pattern is well formed
			return fmt.Errorf("%s holds the repository %s, %s", p.Root, strings.TrimPrefix(filepath.Dir(found[0]), p.Root+"/"), remedy)
		}
	}
	return nil
}

// createRepository commits the project's files, less the private ones.
func (l *launch) createRepository() error {
	l.repo.commonDir = filepath.Join(l.project.Root, ".git")
	if err := l.repo.Run("init", "--quiet"); err != nil {
		return err
	}
	if err := l.repo.exclude(ownFolders...); err != nil {
		return err
	}
	files, err := l.repo.Paths("ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	rules := pathrule.New(private...)
	left := slices.DeleteFunc(files, func(path string) bool { return !rules.Match(path) })
	// They stay excluded, so that no agent's `git add -A` commits them later.
	if err := l.repo.exclude(private...); err != nil {
		return err
	}
	if err := l.repo.CommitAll("First commit"); err != nil {
		// The repository is new and empty, and the next start would refuse it for that.
		return errors.Join(fmt.Errorf("make a first commit: %w; repair that, or run `git init` and commit yourself", err), os.RemoveAll(l.repo.commonDir))
	}
	l.tell("Created a git repository here, with a first commit.")
	if len(left) > 0 {
		l.tell("Left out, as they may hold secrets or packages (see .git/info/exclude): %s", text.List(left, 10))
	}
	return nil
}
