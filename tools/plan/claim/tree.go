package claim

import (
	"path"
	"strings"
	"sync"

	"swarmforge/internal/git"
)

// Tree is the files and folders that exist. They are listed only if a rule that
// may match at any depth asks for them.
type Tree struct {
	byName func() map[string][]string
	found  map[string][]rule
}

// NewTree returns the tree of the paths that list returns, folders among them.
func NewTree(list func() []string) *Tree {
	return &Tree{found: map[string][]rule{}, byName: sync.OnceValue(func() map[string][]string {
		byName := map[string][]string{}
		for _, p := range list() {
			p = strings.ToLower(p)
			byName[path.Base(p)] = append(byName[path.Base(p)], p)
		}
		return byName
	})}
}

// TreeAt returns the tree of a commit. It is empty if there is no such commit.
func TreeAt(repo git.Repo, rev string) *Tree {
	return NewTree(func() []string {
		paths, _ := repo.Paths("ls-tree", "-r", "-t", "-z", "--name-only", "--full-tree", "--end-of-options", rev)
		return paths
	})
}

// find returns the paths that a floating rule covers, each as a rule.
func (t *Tree) find(r rule) []rule {
	if t == nil || !r.floats() {
		return nil
	}
	found, known := t.found[r.text]
	if known {
		return found
	}
	last := r.parts[len(r.parts)-1]
	paths := t.byName()[last.text]
	if last.wild {
		paths = nil
		for name, at := range t.byName() {
			if exact := newLiteral(name); last.meets(&exact) {
				paths = append(paths, at...)
			}
		}
	}
	for _, p := range paths {
		var exact rule
		for name := range strings.SplitSeq(p, "/") {
			exact.parts = append(exact.parts, newLiteral(name))
		}
		if named(&r, &exact) {
			found = append(found, exact)
		}
	}
	t.found[r.text] = found
	return found
}
