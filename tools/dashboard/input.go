package dashboard

import (
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"swarmforge/handoff"
	"swarmforge/internal/text"
)

// input edits one line. The text input of Bubbles is not used because its
// clipboard package searches PATH at the start of every swarm command.
type input struct{ before, after string }

func (in *input) String() string { return in.before + in.after }

// insert takes typed or pasted text, whose line breaks are kept.
func (in *input) insert(s string) {
	if len(in.before)+len(in.after)+len(s) <= handoff.MaxNote {
		in.before += strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(s)
	}
}

func (in *input) press(key tea.KeyPressMsg) {
	_, last := utf8.DecodeLastRuneInString(in.before)
	_, first := utf8.DecodeRuneInString(in.after)
	switch cut := len(in.before) - last; key.String() {
	case "left", "ctrl+b":
		in.before, in.after = in.before[:cut], in.before[cut:]+in.after
	case "right", "ctrl+f":
		in.before, in.after = in.before+in.after[:first], in.after[first:]
	case "home", "ctrl+a":
		in.before, in.after = "", in.String()
	case "end", "ctrl+e":
		in.before, in.after = in.String(), ""
	case "backspace", "ctrl+h":
		in.before = in.before[:cut]
	case "delete", "ctrl+d":
		in.after = in.after[first:]
	case "ctrl+w":
		in.before = in.before[:strings.LastIndexByte(strings.TrimRight(in.before, " "), ' ')+1]
	case "ctrl+u":
		in.before = ""
	case "ctrl+k":
		in.after = ""
	default:
		in.insert(key.Text)
	}
}

// view returns the part around the cursor, and the cursor's column in it.
func (in *input) view(width int) (string, int) {
	show := func(s string) string { return strings.NewReplacer("\n", "↵", "\t", " ").Replace(text.Plain(s)) }
	before := show(in.before)
	if over := ansi.StringWidth(before) - (width - 1); over > 0 {
		before = ansi.TruncateLeft(before, over+2, "…")
	}
	return before + show(in.after), ansi.StringWidth(before)
}
