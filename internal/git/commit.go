package git

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"swarmforge/internal/run"
)

// Short abbreviates a hash for display.
func Short(hash string) string { return hash[:min(len(hash), 10)] }

// IsHash reports whether s could be a hash or an abbreviation of one.
func IsHash(s string) bool {
	return len(s) >= 4 && len(s) <= 64 && strings.Trim(s, "0123456789abcdefABCDEF") == ""
}

// Head returns the hash of the current commit.
func (r Repo) Head() (string, error) { return r.Output("rev-parse", "--verify", "HEAD") }

// Resolve returns the hash of the one commit that rev names. Hex digits name
// an object before they name a branch.
func (r Repo) Resolve(rev string) (string, error) {
	if IsHash(rev) {
		commits, err := r.commitsWithPrefix(strings.ToLower(rev))
		switch {
		case err != nil:
			return "", err
		case len(commits) == 1:
			return commits[0], nil
		case len(commits) > 1:
			return "", fmt.Errorf("%q names %d commits; give more digits", rev, len(commits))
		}
	}
	hash, err := r.Output("rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^{commit}")
	if err != nil || !IsHash(hash) {
		return "", fmt.Errorf("%q names no commit", rev)
	}
	return hash, nil
}

func (r Repo) commitsWithPrefix(prefix string) ([]string, error) {
	objects, err := r.Output("rev-parse", "--disambiguate="+prefix)
	if err != nil {
		return nil, err
	}
	var commits []string
	for hash := range strings.FieldsSeq(objects) {
		if kind, _ := r.Output("cat-file", "-t", hash); kind == "commit" {
			commits = append(commits, hash)
		}
	}
	return commits, nil
}

// IsAncestor reports whether commit a is b or is part of b's history.
func (r Repo) IsAncestor(a, b string) (bool, error) {
	err := r.Run("merge-base", "--is-ancestor", "--end-of-options", a, b)
	if run.ExitCode(err) == 1 {
		return false, nil
	}
	return err == nil, err
}

// Contained returns those of commits that are part of tip's history. One that
// git gc has removed is not.
func (r Repo) Contained(commits []string, tip string) ([]string, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	outside, err := r.revList(append([]string{"^" + tip}, commits...))
	if err != nil {
		extant, unlisted := r.revList(commits, "--ignore-missing", "--no-walk")
		if gone := without(commits, extant); unlisted == nil && len(gone) > 0 {
			return r.Contained(without(commits, gone), tip)
		}
	}
	return without(commits, outside), err
}

// without returns those of commits, which may be abbreviated, that are not among hashes.
func without(commits, hashes []string) []string {
	hashes = slices.Sorted(slices.Values(hashes))
	return slices.DeleteFunc(slices.Clone(commits), func(c string) bool {
		i, _ := slices.BinarySearch(hashes, c)
		return i < len(hashes) && strings.HasPrefix(hashes[i], c)
	})
}

// revList runs git rev-list on any number of revisions.
func (r Repo) revList(revisions []string, options ...string) ([]string, error) {
	cmd := r.Cmd(slices.Concat([]string{"rev-list"}, options, []string{"--stdin"})...)
	cmd.Stdin = strings.NewReader(strings.Join(revisions, "\n") + "\n")
	out, err := cmd.Output()
	return strings.Fields(out), err
}

// Commit is one entry of a history.
type Commit struct {
	Hash    string
	Parents []string
	Message string
	// Authored is the author's time in seconds, which a rebase or an amend keeps.
	Authored int64
}

// IsMerge reports whether c has several parents.
func (c Commit) IsMerge() bool { return len(c.Parents) > 1 }

// Subject returns the first line of the message.
func (c Commit) Subject() string {
	subject, _, _ := strings.Cut(c.Message, "\n")
	return subject
}

// Log returns the commits that git log selects with args, newest first.
// Revisions that no longer exist are passed over.
func (r Repo) Log(args ...string) ([]Commit, error) {
	options := []string{"log", "-z", "--no-show-signature", "--ignore-missing", "--format=%at %H %P%n%B"}
	records, err := r.Paths(append(append(options, args...), "--")...)
	commits := make([]Commit, len(records))
	for i, record := range records {
		head, message, _ := strings.Cut(record, "\n")
		authored, head, _ := strings.Cut(head, " ")
		hashes := strings.Fields(head)
		commits[i] = Commit{Hash: hashes[0], Parents: hashes[1:], Message: strings.TrimSpace(message)}
		commits[i].Authored, _ = strconv.ParseInt(authored, 10, 64) // git prints none for a damaged date
	}
	return commits, err
}
