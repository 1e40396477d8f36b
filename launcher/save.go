package launcher

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"swarmforge/internal/git"
	"swarmforge/internal/text"
)

// stamp is the form of a time in the name of something that is kept aside.
const stamp = "20060102T150405.000Z"

// save commits every file of the worktree, and returns the ref that holds the
// commit. Its first parent is HEAD; the others keep the branch and what was staged.
func (w *worktree) save(now time.Time) (string, error) {
	tree, err := w.writeTree()
	if err != nil {
		return "", err
	}
	args := []string{"commit-tree", tree, "-m", "Save the worktree " + w.name, "-p", "HEAD", "-p", "refs/heads/" + Branch(w.name)}
	if staged, err := w.Output("write-tree"); err == nil { // which a conflict prevents
		if staged, err = w.Output("commit-tree", staged, "-m", "Save what was staged"); err != nil {
			return "", err
		}
		args = append(args, "-p", staged)
	}
	commit, err := w.Output(args...)
	if err != nil {
		return "", err
	}
	ref := "refs/swarm/saved/" + git.RefPart(w.name) + "/" + now.UTC().Format(stamp)
	return ref, w.main.SetRef(ref, commit)
}

// writeTree stores the worktree's files through an index of its own.
func (w *worktree) writeTree() (string, error) {
	files, err := w.Paths("ls-files", "-z", "--cached", "--others")
	if err != nil {
		return "", err
	}
	files = slices.DeleteFunc(files, isState)
	if box := mailboxIn(w.Dir).Dir; exists(box) {
		err = filepath.WalkDir(box, func(path string, e fs.DirEntry, err error) error {
			if err == nil && !e.IsDir() {
				files = append(files, strings.TrimPrefix(path, w.Dir+"/"))
			}
			return err
		})
		if err != nil {
			return "", err
		}
	}
	index := filepath.Join(gitDirOf(w.Dir), "swarm-save-index")
	_ = os.Remove(index) // left by a save that was cut short, if at all
	defer os.Remove(index)
	scratch := git.Repo{Dir: w.Dir, Env: []string{"GIT_INDEX_FILE=" + index}}
	add := scratch.Cmd("-c", "core.safecrlf=false", "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
	add.Stdin = strings.NewReader(strings.Join(append(files, ""), "\x00"))
	if err := add.Run(); err != nil {
		return "", err
	}
	return scratch.Output("write-tree")
}

// restoring returns the command line that brings a saved worktree back.
func (w *worktree) restoring(ref string) string {
	return text.Shell("git", "-C", w.main.Dir, "worktree", "add", "-B", Branch(w.name), w.shortDir(), ref+"~1") + " && " +
		text.Shell("git", "-C", w.Dir, "restore", "--source", ref, ".")
}
