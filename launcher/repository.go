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
	"swarmforge/internal/text"
)

// OldestGit is the first version of git with all that swarm uses.
const OldestGit = "2.31"

// ownFolders are the rules that keep the swarm's folders out of git.
var ownFolders = []string{"/" + project.StateName + "*/", "/" + project.WorktreesName + "/"}

// private are the files that a first commit leaves out: those that usually hold
// secrets, and installed packages.
var private = []string{
	".env", ".env.*", "*.env", ".envrc", "!.env.example", "!.env.sample", "!.env.template",
	"*.pem", "*.key", "*.p12", "*.pfx", "*.jks", "*.keystore", "*.tfstate", "*.tfvars",
	"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", ".ssh/", ".aws/", ".netrc", ".npmrc", ".pypirc", ".pgpass", ".git-credentials",
	"credentials", "credentials.json", "secrets.json", "secrets.yml", "secrets.yaml", "secrets.toml", "service-account*.json",
	"node_modules/", ".venv/",
}

var errNoCommits = errors.New("the repository has no commits, so there is nothing to branch from; make one with\n" +
	"  git add -A && git commit -m \"First commit\"")

// repository is the main checkout, and what one look at it tells. The paths are
// empty while the project is no repository.
type repository struct {
	git.Repo
	// ownDir is the checkout's git folder, and commonDir the one that worktrees share.
	ownDir, commonDir string
	// hooksDir holds the user's hooks.
	hooksDir string
	head     string
}

// CheckIdentity refuses a project in which git could not commit.
func CheckIdentity(p project.Project) error {
	if (git.Repo{Dir: p.Root}).Run("-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT") != nil {
		return errors.New("git has no identity, so agents could not commit; set one with\n" +
			"  git config --global user.name \"Your Name\"\n  git config --global user.email you@example.com")
	}
	return nil
}

// CheckRepository refuses a repository that roles could not branch from. A
// project that is no repository yet passes, since a start creates one.
func CheckRepository(p project.Project) error {
	_, err := readRepository(p)
	return err
}

func readRepository(p project.Project) (repository, error) {
	r := repository{Repo: git.Repo{Dir: p.Root}}
	out, err := r.Output("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir",
		"--git-path", "hooks", "--verify", "--quiet", "HEAD")
	switch lines := strings.Split(out, "\n"); {
	case strings.HasPrefix(out, "--path-format"):
		return r, errors.New("this git is too old; install " + OldestGit + " or later")
	case len(lines) < 4 && exists(filepath.Join(p.Root, ".git")):
		return r, err
	case len(lines) < 4:
		return r, nil
	case lines[0] != p.Root:
		return r, fmt.Errorf("%s lies inside the repository %s; move the conf to its top, or run `git init` here", p.Root, lines[0])
	case len(lines) < 5:
		return r, errNoCommits
	default:
		r.ownDir, r.commonDir, r.hooksDir, r.head = lines[1], lines[2], lines[3], lines[4]
		return r, nil
	}
}

// prepareRepository creates the repository if there is none, and keeps the
// swarm's folders out of it.
func (l *launch) prepareRepository() (err error) {
	if l.repo.head != "" {
		return l.repo.exclude(ownFolders...)
	}
	if !exists(filepath.Join(l.project.Root, ".git")) { // else another start came first
		if err := l.createRepository(); err != nil {
			return err
		}
	}
	l.repo, err = readRepository(l.project)
	return err
}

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
		return err
	}
	l.tell("Created a git repository here, with a first commit.")
	if len(left) > 0 {
		l.tell("Left out, as they may hold secrets or packages (see .git/info/exclude): %s", text.List(left, 10))
	}
	return nil
}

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
