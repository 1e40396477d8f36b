// Package change works out what one role's commits added to a repository, and
// how much of it still stands at the commit that the role hands on.
package change

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"swarmforge/internal/git"
)

// Set is a role's work.
type Set struct {
	Commit, Tree string
	// Base is the first parent of the role's first commit, or else Commit.
	Base string
	// Merges is set if one of the role's commits is a merge.
	Merges bool
	// Run holds the role's last commits, as far back as none is a merge and nothing
	// lies between them. Floor is the commit below them, to which it may reset.
	Run   []string
	Floor string
	// Near holds at least the paths of Commit in the folders that the role has
	// edited. All returns every path, which is slow in a large repository.
	Near map[string]Entry
	All  func() (map[string]Entry, error)

	// Files are those whose change still stands, in order of path.
	Files []*File
	// Additions are what each commit added, whether it stands or not.
	Additions []Addition
}

// File is the standing change to one path.
type File struct {
	Path string
	// Blob is the content at Set.Commit. It is nil for a deleted file, a link
	// and a submodule.
	Blob    *Blob
	Deleted bool
	// Own marks the lines of Blob that the role wrote.
	Own            []bool
	Added, Removed int

	// First and Latest are of the role's commits that changed the file.
	First, Latest string
	// Inherited are the versions, not its own, that the role started from.
	Inherited []*Blob
	// Steps are the role's changes without what was merged between them.
	Steps []Step
	// Resolved is set if the role wrote some of the file in a merge.
	Resolved bool
}

// Step is an unbroken run of a role's edits. Either side may be nil.
type Step struct{ Before, After *Blob }

// Owns reports whether the role wrote a line, counted from 1.
func (f *File) Owns(line int) bool { return line >= 1 && line <= len(f.Own) && f.Own[line-1] }

// Addition is what one commit added to one file, or the commit's message.
type Addition struct {
	Commit string
	Path   string // empty for the message
	Blob   *Blob
	New    []bool // for each line of Blob
	// Parents are the versions of the file that the commit started from.
	Parents []*Blob
}

// Read returns the work of the commits own, oldest first, as of head.
func Read(repo git.Repo, head string, own []string) (*Set, error) {
	commits, err := readCommits(repo, append([]string{head}, own...))
	if err != nil {
		return nil, err
	}
	set := &Set{Commit: commits[0].id, Tree: commits[0].tree, Base: commits[0].id}
	if commits = commits[1:]; len(commits) > 0 && len(commits[0].parents) > 0 {
		set.Base = commits[0].parents[0]
	}
	var ids []string
	for _, c := range commits {
		ids = append(ids, c.id)
		set.Merges = set.Merges || len(c.parents) > 1
	}
	set.Floor = set.Commit
	for _, c := range slices.Backward(commits) {
		if c.id == set.Floor && len(c.parents) == 1 {
			set.Run, set.Floor = append(set.Run, c.id), c.parents[0]
		}
	}

	edits, err := readEdits(repo, ids)
	if err != nil {
		return nil, err
	}
	set.All = sync.OnceValues(func() (map[string]Entry, error) { return readTree(repo, "-r", set.Commit) })
	if folders := foldersOf(edits); len(folders) > maxFolders {
		set.Near, err = set.All()
	} else if len(folders) > 0 {
		set.Near, err = readTree(repo, append([]string{set.Commit, "--"}, folders...)...)
	}
	if err != nil {
		return nil, err
	}
	blobs, err := Objects(repo, blobIDs(edits, set.Near))
	if err != nil {
		return nil, err
	}

	t := tracker{blobs: blobs, trails: map[string]*trail{}}
	for _, c := range commits {
		set.Additions = append(set.Additions, t.apply(c, edits[c.id])...)
	}
	set.Files = t.standing(set.Near)
	return set, nil
}

func readCommits(repo git.Repo, revisions []string) ([]commit, error) {
	names := make([]string, len(revisions))
	for i, rev := range revisions {
		if rev == "" || strings.ContainsAny(rev, "\r\n") {
			return nil, fmt.Errorf("%q does not name a commit", rev)
		}
		names[i] = rev + "^{commit}"
	}
	objects, err := Objects(repo, names)
	if err != nil {
		return nil, err
	}
	commits := make([]commit, len(names))
	for i, name := range names {
		commits[i] = parseCommit(objects[name])
	}
	return commits, nil
}

func blobIDs(edits map[string][]edit, tree map[string]Entry) []string {
	var ids []string
	for _, list := range edits {
		for _, e := range list {
			for _, entry := range append([]Entry{e.result, tree[e.path], tree[e.from]}, e.parents...) {
				if entry.Regular() {
					ids = append(ids, entry.ID)
				}
			}
		}
	}
	return ids
}

// maxFolders is the most folders that are listed by name.
const maxFolders = 100

// foldersOf returns the folders of the edited paths, each ending in a slash.
func foldersOf(edits map[string][]edit) []string {
	folders := map[string]bool{}
	for _, list := range edits {
		for _, e := range list {
			folders[path.Dir(e.path)+"/"], folders[path.Dir(cmp.Or(e.from, e.path))+"/"] = true, true
		}
	}
	return slices.Collect(maps.Keys(folders))
}
