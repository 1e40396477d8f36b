package git

import "strings"

// Status lists the paths of a checkout that differ from its commit.
type Status struct {
	Head                           string
	Rebasing                       bool // see ErrRebasing
	Conflicted, Changed, Untracked []string
}

// Paths returns every path that a commit of everything would touch.
func (s Status) Paths() []string {
	return append(append(append([]string(nil), s.Conflicted...), s.Changed...), s.Untracked...)
}

// Status reads the checkout's state, leaving out the swarm's own folders.
func (r Repo) Status() (Status, error) {
	records, err := r.Paths("status", "--porcelain=v2", "--branch", "--no-ahead-behind", "-z", "--no-renames", "--untracked-files=normal")
	var s Status
	for _, record := range records {
		add := func(paths *[]string, fieldsBefore int) {
			path := strings.SplitN(record, " ", fieldsBefore+1)[fieldsBefore]
			if !strings.HasPrefix(path, ".swarmforge/") && !strings.HasPrefix(path, ".worktrees/") {
				*paths = append(*paths, path)
			}
		}
		switch head, isHead := strings.CutPrefix(record, "# branch.oid "); {
		case isHead:
			s.Head = head
		case record == "# branch.head (detached)":
			s.Rebasing = r.rebasing()
		case record[0] == '?':
			add(&s.Untracked, 1)
		case record[0] == '1':
			add(&s.Changed, 8)
		case record[0] == 'u':
			add(&s.Conflicted, 10)
		}
	}
	return s, err
}

// Dirs returns the checkout's own git folder and the one that all of the
// repository's checkouts share.
func (r Repo) Dirs() (own, common string, err error) {
	out, err := r.Output("rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir")
	own, common, _ = strings.Cut(out, "\n")
	return own, common, err
}
