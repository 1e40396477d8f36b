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
	"swarmforge/internal/pathrule"
	"swarmforge/internal/project"
	"swarmforge/internal/run"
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

func (l *launch) repo() git.Repo { return git.Repo{Dir: l.project.Root} }

// CheckIdentity refuses a checkout in which git could not commit.
func CheckIdentity(repo git.Repo) error {
	if repo.Run("-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT") != nil {
		return errors.New("git has no identity, so agents could not commit; set one with\n" +
			"  git config --global user.name \"Your Name\"\n  git config --global user.email you@example.com")
	}
	return nil
}

// checkRepository finds the git folders, unless the project is no repository yet.
func (l *launch) checkRepository() error {
	if err := CheckIdentity(l.repo()); err != nil {
		return err
	}
	out, err := l.repo().Output("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir", "--verify", "--quiet", "HEAD")
	switch lines := strings.Split(out, "\n"); {
	case len(lines) < 3 && exists(filepath.Join(l.project.Root, ".git")):
		return err
	case len(lines) < 3:
		return nil
	case lines[0] != l.project.Root:
		return fmt.Errorf("%s lies inside the repository %s; move the conf to its top, or run `git init` here", l.project.Root, lines[0])
	case run.ExitCode(err) == 1 && !exists(launchLock(l.project)):
		return errors.New("the repository has no commits, so there is nothing to branch from; make one with\n  git add -A && git commit -m \"First commit\"")
	case err == nil:
		l.rootGitDir, l.gitDir = lines[1], lines[2]
	}
	return nil
}

// prepareRepository creates the repository if there is none, and keeps the
// swarm's folders out of it.
func (l *launch) prepareRepository() (err error) {
	created := l.gitDir == ""
	if created {
		if err := l.repo().Run("init", "--quiet"); err != nil {
			return err
		}
		if l.rootGitDir, l.gitDir, err = l.repo().Dirs(); err != nil {
			return err
		}
	}
	if err := l.exclude("/"+project.StateName+"*/", "/"+project.WorktreesName+"/"); err != nil || !created {
		return err
	}
	if _, err := l.repo().Head(); err == nil { // another start came first
		return nil
	}
	return l.firstCommit()
}

func (l *launch) firstCommit() error {
	files, err := l.repo().Paths("ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	rules := pathrule.New(private...)
	left := slices.DeleteFunc(files, func(path string) bool { return !rules.Match(path) })
	// They stay excluded, so that no agent's `git add -A` commits them later.
	if err := l.exclude(private...); err != nil {
		return err
	}
	if err := l.repo().CommitAll("First commit"); err != nil {
		return err
	}
	l.tell("Created a git repository here, with a first commit.")
	if len(left) > 0 {
		l.tell("Left out, as they may hold secrets or packages (see .git/info/exclude): %s", text.List(left, 10))
	}
	return nil
}

// exclude adds rules to info/exclude, which unlike .gitignore is not the project's.
func (l *launch) exclude(rules ...string) error {
	path := filepath.Join(l.gitDir, "info", "exclude")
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
