package memory

import (
	"slices"
	"strings"

	"swarmforge/internal/git"
)

// Commits holds what some commits did, by hash. They say what a task is about
// when its mail does not.
type Commits map[string]commit

type commit struct {
	subject string
	files   []string
}

// ReadCommits asks git once. It leaves out what git cannot tell, which only makes
// a search less sharp.
func ReadCommits(repo git.Repo, hashes []string) Commits {
	hashes = slices.DeleteFunc(slices.Clone(hashes), func(h string) bool { return !git.IsHash(h) })
	if len(hashes) == 0 {
		return nil
	}
	cmd := repo.Cmd("log", "--stdin", "--no-walk", "--ignore-missing", "--no-merges", "--no-show-signature",
		"--no-renames", "--name-only", "-z", "--format=%x00%H %s")
	cmd.Stdin = strings.NewReader(strings.Join(hashes, "\n") + "\n")
	out, _ := cmd.Output()
	commits := Commits{}
	for record := range strings.SplitSeq("\x00"+out, "\x00\x00") {
		head, names, _ := strings.Cut(record, "\x00\n")
		hash, subject, _ := strings.Cut(strings.Trim(head, "\x00"), " ")
		commits[hash] = commit{subject, strings.FieldsFunc(names, func(r rune) bool { return r == 0 })}
	}
	return commits
}

// Describe returns the distinct subjects and files of some of the commits.
func (c Commits) Describe(hashes []string) (subjects, files []string) {
	for _, hash := range hashes {
		if commit, ok := c[hash]; ok {
			subjects, files = append(subjects, commit.subject), append(files, commit.files...)
		}
	}
	return distinct(subjects), distinct(files)
}
