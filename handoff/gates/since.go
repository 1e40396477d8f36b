package gates

import (
	"cmp"
	"strings"

	"swarmforge/internal/git"
)

// Since returns a request for all that a checkout holds beyond base, committed
// or not. Without a base it takes the repository's main branch, or on that
// branch its upstream.
func Since(repo git.Repo, base string) (r Request, err error) {
	r = Request{Commit: "HEAD", Uncommitted: true}
	if r.Dir, err = repo.Output("rev-parse", "--show-toplevel"); err != nil {
		return r, err
	}
	// In git's folder, so that a check leaves nothing in a project without a swarm.
	if r.StateDir, err = repo.Output("rev-parse", "--path-format=absolute", "--git-path", "swarm"); err != nil {
		return r, err
	}
	if base, err = repo.Resolve(cmp.Or(base, usualBase(repo))); err != nil {
		return r, err
	}
	own, err := repo.Output("rev-list", "--topo-order", "--reverse", "HEAD", "^"+base, "--")
	r.Own = strings.Fields(own)
	return r, err
}

func usualBase(repo git.Repo) string {
	branch, _ := repo.Branch() // Resolve reports a repository that cannot be read
	candidates := []string{"origin/HEAD", "main", "master", "@{upstream}"}
	if branch == "main" || branch == "master" {
		candidates = candidates[3:]
	}
	for _, name := range candidates {
		if _, err := repo.Resolve(name); err == nil {
			return name
		}
	}
	return "HEAD"
}
