package codemap

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"swarmforge/internal/git"
	"swarmforge/internal/text"
)

const (
	// MaxFileSize is the size past which a file is listed and not read.
	MaxFileSize = 4 << 20
	// ChurnCommits is how many recent commits count towards churn.
	ChurnCommits = 500
	// BulkCommit is the number of files past which a commit is taken for an
	// import or a reformatting, and adds no churn.
	BulkCommit = 200
)

// listTree returns a commit's regular files, without links and submodules.
func listTree(repo git.Repo, commit string) ([]*file, error) {
	out, err := repo.Cmd("ls-tree", "-r", "-z", "--full-tree", commit).Output()
	var files []*file
	for entry := range split(out) {
		if meta, path, _ := strings.Cut(entry, "\t"); strings.HasPrefix(meta, "100") {
			_, blob, _ := strings.CutLast(meta, " ")
			files = append(files, &file{path: path, blob: blob})
		}
	}
	return files, err
}

// diffTrees returns the files that differ between two commits, as the second has
// them. One that is no longer a regular file has no blob.
func diffTrees(repo git.Repo, from, to string) ([]*file, error) {
	if from == "" {
		return listTree(repo, to)
	}
	out, err := repo.Cmd("diff-tree", "-r", "-z", "--raw", "--no-renames", "--no-relative", from, to, "--", ":/").Output()
	var files []*file
	fields := slices.Collect(split(out)) // ":mode mode blob blob status", then the path
	for i := 0; i+1 < len(fields); i += 2 {
		f := &file{path: fields[i+1]}
		if meta := strings.Fields(fields[i]); strings.HasPrefix(meta[1], "100") {
			f.blob = meta[3]
		}
		files = append(files, f)
	}
	return files, err
}

// readBlobs analyses the files on all cores while one git process reads them.
func readBlobs(repo git.Repo, files []*file) error {
	if len(files) == 0 {
		return nil
	}
	var names strings.Builder
	for _, f := range files {
		names.WriteString(f.blob + "\n")
	}
	r, w := io.Pipe()
	cmd := repo.Cmd("cat-file", "--batch", "--buffer")
	cmd.Stdin, cmd.Stdout = strings.NewReader(names.String()), w

	var wg sync.WaitGroup
	defer wg.Wait()
	defer r.Close()
	wg.Go(func() { w.CloseWithError(cmd.Run()) })
	stream, cores := bufio.NewReaderSize(r, 64<<10), make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, f := range files {
		src, err := nextBlob(stream)
		if err != nil {
			return fmt.Errorf("read %s: %w", text.Line(f.path), err)
		}
		cores <- struct{}{}
		wg.Go(func() {
			f.analyse(src)
			<-cores
		})
	}
	return nil
}

// nextBlob reads one answer of cat-file --batch. One that is too large is empty.
func nextBlob(stream *bufio.Reader) (string, error) {
	header, err := stream.ReadString('\n')
	if err != nil {
		return "", err
	}
	_, number, _ := strings.Cut(strings.TrimSpace(header), " blob ")
	size, err := strconv.Atoi(number)
	if err != nil {
		return "", fmt.Errorf("git says %q; run git fsck", strings.TrimSpace(header))
	}
	var src strings.Builder
	if size <= MaxFileSize {
		src.Grow(size)
		_, err = io.CopyN(&src, stream, int64(size))
	}
	_, skipErr := stream.Discard(size - src.Len() + 1)
	return src.String(), cmp.Or(err, skipErr)
}

// readHistory lists what recent commits changed, asking git about those not known.
func (m *Map) readHistory(repo git.Repo) error {
	recent, err := repo.Output("rev-list", "--no-merges", "--max-count="+strconv.Itoa(ChurnCommits), m.commit, "--")
	if err != nil {
		return err
	}
	known := m.history
	m.history = map[string][]string{}
	var unknown strings.Builder
	for commit := range strings.FieldsSeq(recent) {
		paths, ok := known[commit]
		if m.history[commit] = paths; !ok {
			unknown.WriteString(commit + "\n")
		}
	}
	cmd := repo.Cmd("diff-tree", "--stdin", "-r", "-z", "--root", "--raw", "--no-renames")
	cmd.Stdin = strings.NewReader(unknown.String())
	out, err := cmd.Output()
	commit, isPath := "", false
	for field := range split(out) { // a commit, then ":modes" and a path for each change
		switch {
		case isPath:
			m.history[commit], isPath = append(m.history[commit], field), false
		case strings.HasPrefix(field, ":"):
			isPath = true
		default:
			commit = field
		}
	}
	for commit, paths := range m.history {
		if len(paths) > BulkCommit {
			m.history[commit] = nil
		}
	}
	return err
}
