package claim

import (
	"maps"
	"path"
	"slices"
	"strings"

	"swarmforge/internal/git"
)

// maxSites is the number of places past which a name may as well be anywhere.
const maxSites = 32

// Sites is the little of a repository that bears on some rules: where each bare
// name is, and which names with an extension are folders. It holds paths by the
// last part of a rule, in lower case, and a folder's ends in a slash.
type Sites map[string][]string

func isFolder(path string) bool { return strings.HasSuffix(path, "/") }

// Survey returns the sites of rules in a commit. If git cannot list that, there
// are none, which errs on the side of overlap.
func Survey(repo git.Repo, rev string, rules []string) Sites {
	s := Sites{}
	if w := watch(rules); w.any() {
		files, _ := repo.Paths("ls-tree", "-r", "-z", "--name-only", "--full-tree", "--end-of-options", rev)
		w.note(s, files)
	}
	return s
}

// Follow adds the sites that a later commit has gained, and reports whether git
// could tell. Its cost does not grow with the repository.
func (s Sites) Follow(repo git.Repo, from, to string, rules []string) bool {
	w := watch(rules)
	if !w.any() {
		return true
	}
	added, err := repo.Paths("diff-tree", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=A", "--end-of-options", from, to)
	w.note(s, added)
	return err == nil
}

// Of returns the sites of one of the rules.
func (s Sites) Of(text string) Sites {
	r, own := parse(text), maps.Clone(s)
	maps.DeleteFunc(own, func(name string, _ []string) bool { return name != r.name() })
	return own
}

// watchlist holds the names that a survey looks for.
type watchlist struct {
	bare map[string]bool
	// files are those that pass for a file's.
	files map[string]part
}

func watch(rules []string) watchlist {
	w := watchlist{map[string]bool{}, map[string]part{}}
	for _, r := range New(nil, rules...) {
		if r.bare {
			w.bare[r.name()] = true
		} else if !r.folder {
			w.files[r.name()] = r.parts[len(r.parts)-1]
		}
	}
	return w
}

func (w watchlist) any() bool { return len(w.bare)+len(w.files) > 0 }

// note adds to s the sites among some files and the folders that they are in.
func (w watchlist) note(s Sites, files []string) {
	add := func(name, site string) {
		if len(s[name]) <= maxSites && !slices.Contains(s[name], site) {
			s[name] = append(s[name], site)
		}
	}
	seen := map[string]bool{"": true}
	for _, file := range files {
		file = strings.ToLower(file)
		dir, name := path.Split(file)
		if w.bare[name] {
			add(name, file)
		}
		for !seen[dir] {
			folder := dir
			seen[folder] = true
			if dir, name = path.Split(strings.TrimSuffix(folder, "/")); w.bare[name] {
				add(name, folder)
			}
			if exact := newLiteral(name); strings.Contains(name, ".") {
				for text, p := range w.files {
					if p.meets(&exact) {
						add(text, folder)
					}
				}
			}
		}
	}
}
