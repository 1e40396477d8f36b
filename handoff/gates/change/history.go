package change

import (
	"fmt"
	"strings"

	"swarmforge/internal/git"
)

// Entry is what a tree holds at a path. The zero Entry is nothing.
type Entry struct{ Mode, ID string }

// Regular reports whether e is a file, and not a link or a submodule.
func (e Entry) Regular() bool { return strings.HasPrefix(e.Mode, "100") }

// Submodule reports whether e is a commit of another repository.
func (e Entry) Submodule() bool { return e.Mode == "160000" }

func entry(mode, id string) Entry {
	if mode == "000000" {
		return Entry{}
	}
	return Entry{mode, id}
}

// edit is what one commit did to one path.
type edit struct {
	path    string
	from    string // the old path of a renamed file
	parents []Entry
	result  Entry
}

// readEdits lists each commit's edits. For a merge, those are the files that
// differ from every parent. It asks only for object ids, which no diff setting
// or attribute can alter.
func readEdits(repo git.Repo, commits []string) (map[string][]edit, error) {
	if len(commits) == 0 {
		return map[string][]edit{}, nil
	}
	cmd := repo.Cmd("diff-tree", "--stdin", "--root", "-r", "-c", "--raw", "-z", "--no-abbrev",
		"-M", "-l1000", "--ignore-submodules=none")
	cmd.Stdin = strings.NewReader(strings.Join(commits, "\n") + "\n")
	out, err := cmd.Output()
	if err != nil {
		return nil, err
	}
	return parseEdits(out)
}

func parseEdits(out string) (map[string][]edit, error) {
	edits := map[string][]edit{}
	var commit, field string
	for out != "" {
		field, out, _ = strings.Cut(out, "\x00")
		words := strings.Fields(strings.TrimLeft(field, ":"))
		n := len(field) - len(strings.TrimLeft(field, ":")) // one colon for each parent
		if n == 0 {
			commit = field
			continue
		}
		if len(words) != 2*n+3 { // n+1 modes, n+1 ids and the status
			return nil, fmt.Errorf("git diff-tree printed %q", field)
		}
		e := edit{result: entry(words[n], words[2*n+1])}
		for i := range n {
			e.parents = append(e.parents, entry(words[i], words[n+1+i]))
		}
		if n == 1 && words[4][0] == 'R' {
			e.from, out, _ = strings.Cut(out, "\x00")
		}
		e.path, out, _ = strings.Cut(out, "\x00")
		edits[commit] = append(edits[commit], e)
	}
	return edits, nil
}

// readTree returns what git ls-tree lists with args, less the folders.
func readTree(repo git.Repo, args ...string) (map[string]Entry, error) {
	records, err := repo.Paths(append([]string{"--literal-pathspecs", "ls-tree", "-z", "--full-tree"}, args...)...)
	tree := make(map[string]Entry, len(records))
	for _, record := range records {
		if meta, path, _ := strings.Cut(record, "\t"); meta[:6] != "040000" {
			_, blob, _ := strings.CutLast(meta, " ")
			tree[path] = Entry{meta[:6], blob}
		}
	}
	return tree, err
}

// commit is a parsed commit object.
type commit struct {
	id, tree, message string
	parents           []string
}

func parseCommit(b *Blob) commit {
	c := commit{id: b.ID}
	var headers string
	headers, c.message, _ = strings.Cut(b.Text, "\n\n")
	for header := range strings.SplitSeq(headers, "\n") {
		switch key, value, _ := strings.Cut(header, " "); key {
		case "tree":
			c.tree = value
		case "parent":
			c.parents = append(c.parents, value)
		}
	}
	return c
}
