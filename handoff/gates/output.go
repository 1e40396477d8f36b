package gates

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"swarmforge/internal/text"
)

// tailLines is the length of a Result's Tail.
const tailLines = 20

// capture keeps the start and the end of a stream, limit bytes in all.
type capture struct {
	limit      int
	head, tail []byte
	total      int
}

func (c *capture) Write(p []byte) (int, error) {
	half := c.limit / 2
	n := min(len(p), half-len(c.head))
	c.head, c.tail, c.total = append(c.head, p[:n]...), append(c.tail, p[n:]...), c.total+len(p)
	if len(c.tail) > c.limit {
		c.tail = append(c.tail[:0], c.tail[len(c.tail)-half:]...)
	}
	return len(p), nil
}

// String cuts at line ends, so that no secret is left in a part too short to
// be recognised and masked.
func (c *capture) String() string {
	if c.total <= c.limit {
		return string(c.head) + string(c.tail)
	}
	head := string(c.head)
	head = head[:strings.LastIndexByte(head, '\n')+1]
	_, tail, _ := strings.Cut(string(c.tail[len(c.tail)-c.limit/2:]), "\n")
	return fmt.Sprintf("%s[%d bytes left out]\n%s", head, c.total-len(head)-len(tail), tail)
}

var (
	colour = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]`) })
	// noise matches a package that passed, and a stack frame inside Node.
	noise   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(ok  |\?   )|[ (]node:[\w/]+:\d+:\d+\)?$`) })
	trouble = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^\W*(fail|error|panic|not ok|assert|traceback)|^\s*\S+\.\w+:\d+|\w(error|exception):|[✗✕✖●]`)
	})
)

// gist returns the end of a command's output or, of a failed one, the lines
// from the first that tells of trouble. Passing tests often follow those.
func gist(output string, failed bool) string {
	lines := strings.Split(colour().ReplaceAllString(output, ""), "\n")
	lines = slices.DeleteFunc(lines, func(line string) bool {
		return strings.TrimSpace(line) == "" || failed && noise().MatchString(line)
	})
	from := max(0, len(lines)-tailLines)
	if failed {
		if first := slices.IndexFunc(lines, trouble().MatchString); first >= 0 {
			from = first
		}
	}
	lines = lines[from:min(len(lines), from+tailLines)]
	for i, line := range lines {
		lines[i] = text.Cut(strings.TrimRight(line, "\r"), 200)
	}
	return strings.Join(lines, "\n")
}
