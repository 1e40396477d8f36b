// Package tmux makes typed requests of a private tmux server.
package tmux

import (
	"fmt"
	"strings"
)

// Command is a tmux command and its arguments, each taken literally.
type Command []string

// String spells the command for tmux's parser.
func (c Command) String() string {
	var b strings.Builder
	for _, word := range c {
		b.WriteByte('"')
		for _, ch := range []byte(word) {
			if ch < ' ' || ch == 0x7f || strings.IndexByte(`"\$~`, ch) >= 0 {
				fmt.Fprintf(&b, `\%03o`, ch)
			} else {
				b.WriteByte(ch)
			}
		}
		b.WriteString(`" `)
	}
	return strings.TrimSuffix(b.String(), " ")
}

// Together returns one command that runs several, with nothing in between.
func Together(commands ...Command) Command {
	parts := make([]string, len(commands))
	for i, c := range commands {
		parts[i] = c.String()
	}
	return Command{"if-shell", "-F", "1", strings.Join(parts, " ; ")}
}

// Literal protects text in an argument that tmux reads as a format.
func Literal(s string) string { return strings.ReplaceAll(s, "#", "##") }

// Exact is the target for the session with just that name; a bare name would
// also match longer ones.
func Exact(session string) string { return "=" + session + ":" }
