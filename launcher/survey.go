package launcher

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"swarmforge/handoff"
	"swarmforge/internal/git"
	"swarmforge/internal/project"
	"swarmforge/internal/text"
)

// worktree is a role's checkout, with all that its removal would take along.
type worktree struct {
	git.Repo
	name string
	main repository

	uncommitted, untracked, unmerged, mail []string
	ignored                                []string
	// repositories are those inside it that hold work of their own.
	repositories []string
}

// surveyWorktrees examines every worktree that a swarm has made here, whether or
// not its role is still in the conf. Others in the same folder are the person's.
func surveyWorktrees(p project.Project) ([]*worktree, error) {
	main, err := readRepository(p)
	if err != nil {
		return nil, err
	}
	names, err := main.worktreeNames()
	var all []*worktree
	var examining errgroup.Group
	examining.SetLimit(runtime.NumCPU() + 1)
	for _, name := range names {
		w := &worktree{Dir: p.Worktree(name), name: name, main: main}
		if !exists(filepath.Join(w.Dir, ".git")) || !main.owns(w.Dir) {
			continue
		}
		all = append(all, w)
		examining.Go(w.examine)
	}
	return all, errors.Join(err, examining.Wait())
}

func (w *worktree) examine() error {
	if err := errors.Join(w.readFiles(), w.readCommits(), w.readMail(), w.readRepositories()); err != nil {
		return fmt.Errorf("examine %s: %w", w.shortDir(), err)
	}
	return nil
}

func (w *worktree) shortDir() string { return filepath.Join(project.WorktreesName, w.name) }

func (w *worktree) holdsWork() bool {
	return len(w.uncommitted)+len(w.untracked)+len(w.unmerged)+len(w.mail) > 0
}

// String lists what the worktree holds.
func (w *worktree) String() string {
	s := fmt.Sprintf("%s, on %s\n", w.shortDir(), Branch(w.name))
	for _, kind := range []struct {
		label string
		items []string
	}{
		{"uncommitted", w.uncommitted}, {"untracked", w.untracked}, {"unmerged", w.unmerged}, {"unfinished mail", w.mail},
		{"repositories with work", w.repositories}, {"ignored, and would go", w.ignored},
	} {
		if len(kind.items) > 0 {
			s += fmt.Sprintf("  %s: %s\n", kind.label, text.Line(text.List(kind.items, 100)))
		}
	}
	return s
}

func isState(path string) bool { return strings.HasPrefix(path, project.StateName+"/") }

func (w *worktree) readFiles() error {
	status, err := w.Status()
	if err != nil {
		return err
	}
	w.uncommitted, w.untracked = slices.Concat(status.Conflicted, status.Changed), status.Untracked
	hidden, err := w.hiddenChanges()
	if err != nil {
		return err
	}
	w.uncommitted = append(w.uncommitted, hidden...)
	w.ignored, err = w.Paths("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	w.ignored = slices.DeleteFunc(w.ignored, isState)
	return err
}

// hiddenChanges returns the edited files that git was told not to look at, by
// skip-worktree or assume-unchanged.
func (w *worktree) hiddenChanges() (paths []string, err error) {
	entries, err := w.Paths("ls-files", "-z", "-v", "--stage")
	for _, entry := range entries {
		head, path, _ := strings.Cut(entry, "\t")
		if f := strings.Fields(head); strings.ContainsAny(f[0], "Ssh") && exists(filepath.Join(w.Dir, path)) {
			if blob, _ := w.Output("hash-object", "--", path); blob != f[2] { // what cannot be read may differ
				paths = append(paths, path)
			}
		}
	}
	return paths, err
}

// readCommits finds the commits that the main checkout's branch lacks. A merge
// counts only if it changes something itself.
func (w *worktree) readCommits() error {
	commits, err := w.Log("HEAD", "refs/heads/"+Branch(w.name), "^"+w.main.head)
	for _, c := range commits {
		if c.IsMerge() {
			if own, err := w.Output("diff-tree", "--cc", "--no-commit-id", c.Hash); err == nil && own == "" {
				continue
			}
		}
		w.unmerged = append(w.unmerged, git.Short(c.Hash)+" "+c.Subject())
	}
	return err
}

func (w *worktree) readMail() error {
	box := mailboxIn(w.Dir)
	for _, folder := range []handoff.Folder{handoff.New, handoff.InProcess, handoff.Outbox, handoff.Held, handoff.Failed} {
		mail, batches, err := handoff.List(box.Path(folder))
		if err != nil && exists(box.Path(folder)) {
			return err
		}
		for _, name := range slices.Concat(mail, batches) {
			w.mail = append(w.mail, filepath.Join(string(folder), name))
		}
	}
	return nil
}

func mailboxIn(dir string) handoff.Mailbox {
	return handoff.Mailbox{Dir: filepath.Join(dir, project.StateName, "handoffs")}
}

// readRepositories finds the repositories that git does not track, and the
// submodules with changes or commits that exist nowhere else.
func (w *worktree) readRepositories() error {
	others, err := w.Paths("ls-files", "-z", "--others")
	if err != nil {
		return err
	}
	w.repositories = slices.DeleteFunc(others, func(path string) bool { return !strings.HasSuffix(path, "/") || isState(path) })
	if !exists(filepath.Join(w.Dir, ".gitmodules")) {
		return nil
	}
	// The main checkout's clone complains of a commit that it lacks, and lists one that it could drop.
	const script = `unpushed=$(git rev-list --all --not --remotes --tags)
		work=$(git status --porcelain; [ -z "$unpushed" ] || echo "$unpushed" | git -C "$MAIN/$displaypath" rev-list --stdin --not --all 2>&1)
		[ -z "$work" ] || printf '%s/\0' "$displaypath"`
	submodules, err := git.Repo{Dir: w.Dir, Env: []string{"MAIN=" + w.main.Dir}}.Paths("submodule", "foreach", "--quiet", "--recursive", script)
	w.repositories = append(w.repositories, submodules...)
	return err
}
