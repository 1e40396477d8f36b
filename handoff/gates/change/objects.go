package change

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"

	"swarmforge/internal/git"
	"swarmforge/internal/text"
)

// MaxText is the size of the largest file whose content is read.
const MaxText = 32 << 20

// Blob is the content of one git object, as UTF-8 with LF line ends.
type Blob struct {
	ID   string
	Text string
	// Opaque says why there is no Text: the object is binary, or too large.
	Opaque string

	lines []string
}

// Lines returns the lines of b, which may be nil.
func (b *Blob) Lines() []string {
	if b == nil {
		return nil
	}
	return b.lines
}

// Objects reads the named objects with one git process.
func Objects(repo git.Repo, names []string) (map[string]*Blob, error) {
	objects := make(map[string]*Blob, len(names))
	var unique []string
	for _, name := range names {
		if _, seen := objects[name]; !seen {
			objects[name], unique = nil, append(unique, name)
		}
	}
	if len(unique) == 0 {
		return objects, nil
	}
	r, w := io.Pipe()
	defer r.Close()
	cmd := repo.Cmd("cat-file", "--batch", "--buffer")
	cmd.Stdin, cmd.Stdout = strings.NewReader(strings.Join(unique, "\n")+"\n"), w
	go func() { w.CloseWithError(cmd.Run()) }()

	in := bufio.NewReaderSize(r, 64<<10)
	for _, name := range unique {
		blob, err := readObject(in)
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", name, err)
		}
		objects[name] = blob
	}
	return objects, nil
}

func readObject(in *bufio.Reader) (*Blob, error) {
	header, err := in.ReadString('\n')
	if err != nil {
		return nil, err
	}
	fields := strings.Fields(header) // id, type and size, or name and "missing"
	size, err := strconv.Atoi(fields[len(fields)-1])
	if err != nil {
		return nil, fmt.Errorf("git says it is %s", fields[len(fields)-1])
	}
	blob := &Blob{ID: fields[0]}
	if size > MaxText {
		blob.Opaque = fmt.Sprintf("larger than %d MB", MaxText>>20)
		head, _ := in.Peek(headSize) // Discard reports a short read
		if content, err := text.Read(bytes.NewReader(head), blob.ID, headSize); err != nil || isBinary(content) {
			blob.Opaque = Binary
		}
		_, err := in.Discard(size + 1)
		return blob, err
	}
	data := make([]byte, size+1)
	if _, err := io.ReadFull(in, data); err != nil {
		return nil, err
	}
	content, err := text.Read(bytes.NewReader(data[:size]), blob.ID, MaxText)
	switch {
	case err != nil || isBinary(content):
		blob.Opaque = Binary
	case content != "":
		blob.Text, blob.lines = content, strings.Split(strings.TrimSuffix(content, "\n"), "\n")
	}
	return blob, nil
}

// Binary is the Opaque of a file that is not text.
const Binary = "binary"

// headSize is how much of a file tells whether it is text.
const headSize = 8000

// isBinary is more lenient than git, so that a stray NUL in a source file does
// not hide the file from the scans.
func isBinary(content string) bool {
	head := content[:min(len(content), headSize)]
	nuls := strings.Count(head, "\x00")
	return nuls > 0 && (nuls+strings.Count(head, "\uFFFD"))*20 > len(head)
}
