package git

import "strings"

// Status lists the paths of a checkout that differ from its commit.
type Status struct {
	Conflicted, Changed, Untracked []string
}

// Paths returns every path that a commit of everything would touch.
func (s Status) Paths() []string {
	return append(append(append([]string(nil), s.Conflicted...), s.Changed...), s.Untracked...)
}

// Status reads the checkout's state, leaving out the swarm's own folders.
func (r Repo) Status() (Status, error) {
	records, err := r.Paths("status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal")
	var s Status
	for _, record := range records {
		code, path := record[:2], record[3:]
		switch {
		case strings.HasPrefix(path, ".swarmforge/"), strings.HasPrefix(path, ".worktrees/"):
		case code == "??":
			s.Untracked = append(s.Untracked, path)
		case strings.Contains(code, "U"), code == "AA", code == "DD":
			s.Conflicted = append(s.Conflicted, path)
		default:
			s.Changed = append(s.Changed, path)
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
