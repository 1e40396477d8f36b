package launcher

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"swarmforge/internal/git"
	"swarmforge/internal/project"
)

// OldestGit is the first version of git with all that swarm uses.
const OldestGit = "2.31"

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
// project that is no repository yet may pass, since a start creates one.
func CheckRepository(p project.Project) error {
	_, err := readRepository(p)
	return err
}

func readRepository(p project.Project) (repository, error) {
	r := repository{Dir: p.Root}
	out, err := r.Output("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir",
		"--git-path", "hooks", "--verify", "--quiet", "HEAD")
	switch lines := strings.Split(out, "\n"); {
	case strings.HasPrefix(out, "--path-format"):
		return r, errors.New("this git is too old; install " + OldestGit + " or later")
	case len(lines) < 4 && exists(filepath.Join(p.Root, ".git")):
		return r, err
	case len(lines) < 4:
		return r, CheckFolder(p)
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
